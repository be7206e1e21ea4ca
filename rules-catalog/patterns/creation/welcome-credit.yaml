format: 1
title: A new child earns its parent a credit, which is logged
family: creation
tables:
  parent:
    fields:
      credit: amount
  child:
    fields:
      parent_ref: reference parent
  grant:
    like: entry
    fields:
      granted_to: reference parent
      granted: amount
parameters:
  bonus: [10, 30, 50]
triggers: [insert child]
effects: [update credit, insert grant]
rules:
  - name: Credit the $parent for a new $child
    table: child
    when: async
    on: [insert]
    filter: $parent_refISNOTEMPTY
    script: |
      var owner = current.$parent_ref.getRefRecord();
      owner.$credit += $bonus;
      var gr = new GlideRecord('$grant');
      gr.$granted_to = owner.update();
      gr.$granted = $bonus;
      gr.insert();
examples:
  - why: The credit goes from 20 to 30, and update returns the parent's id for the log.
    rows:
      parent: { p1: { credit: 20 } }
    action: { insert: child, values: { parent_ref: p1 } }
    expect:
      updated: { p1: { credit: 30 } }
      inserted: { child: [{ parent_ref: p1 }], grant: [{ granted_to: p1, granted: 10 }] }
