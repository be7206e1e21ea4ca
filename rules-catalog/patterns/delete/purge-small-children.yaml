format: 1
title: Finalising a parent deletes its small children and counts them
family: delete
tables:
  parent:
    fields:
      state: state working finalised
      purged: quantity
  child:
    fields:
      parent_ref: reference parent
      quantity: quantity
parameters:
  least: [12, 8, 16]
triggers: [update state to finalised]
effects: [delete child, update purged]
rules:
  - name: Purge small $child records
    table: parent
    when: before
    on: [update]
    filter: $stateCHANGESTO$finalised
    script: |
      var gr = new GlideRecord('$child');
      gr.addQuery('$parent_ref', current.sys_id);
      gr.addQuery('$quantity', '<', $least);
      gr.query();
      while (gr.next()) if (gr.deleteRecord()) current.$purged += 1;
examples:
  - why: 3 is under 12, and 12 is not.
    rows:
      parent: { p1: { state: working, purged: 0 } }
      child: { c1: { parent_ref: p1, quantity: 3 }, c2: { parent_ref: p1, quantity: 12 } }
    action: { update: p1, values: { state: finalised } }
    expect:
      updated: { p1: { state: finalised, purged: 1 } }
      deleted: [c1]
