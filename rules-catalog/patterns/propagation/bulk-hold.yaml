format: 1
title: A parent's flag is copied to all its children with updateMultiple
family: propagation
tables:
  parent:
    fields:
      frozen: flag
  child:
    fields:
      parent_ref: reference parent
      held: flag
      hold_days: quantity
parameters:
  days: [7, 3, 14]
triggers: [update frozen to true]
effects: [update held to true, update hold_days]
rules:
  - name: Hold every $child
    table: parent
    when: after
    on: [update]
    filter: $frozenCHANGESTOtrue
    script: |
      var gr = new GlideRecord('$child');
      gr.addQuery('$parent_ref', current.getUniqueValue());
      gr.setValue('$held', true);
      gr.setValue('$hold_days', $days);
      gr.updateMultiple();
examples:
  - why: Both children of p1 get the values, and c2 already had the flag.
    rows:
      parent: { p1: { frozen: false } }
      child: { c1: { parent_ref: p1, held: false, hold_days: 0 }, c2: { parent_ref: p1, held: true, hold_days: 0 } }
    action: { update: p1, values: { frozen: true } }
    expect:
      updated: { p1: { frozen: true }, c1: { held: true, hold_days: 7 }, c2: { hold_days: 7 } }
