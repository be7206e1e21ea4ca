format: 1
title: A child may not ask for more than its parent allows
family: validation
tables:
  parent:
    fields:
      allowance: { kind: quantity, start: [8, 10, 12] }
  child:
    fields:
      parent_ref: reference parent
      requested: { kind: quantity, start: [2, 4, 6] }
parameters:
  slack: [0, 3, 5]
triggers: [update requested]
effects: [abort]
rules:
  - name: Keep within the $parent allowance
    table: child
    when: before
    on: [update]
    filter: $requestedVALCHANGES^$parent_refISNOTEMPTY
    script: |
      if (current.$requested - current.$parent_ref.$allowance > $slack) {
        gs.addErrorMessage('That is more than the allowance');
        current.setAbortAction(true);
      }
examples:
  - why: 11 is over the allowance of 10, so nothing is written.
    rows:
      parent: { p1: { allowance: 10 } }
      child: { c1: { parent_ref: p1, requested: 4 } }
    action: { update: c1, values: { requested: 11 } }
    expect: { outcome: aborted }
