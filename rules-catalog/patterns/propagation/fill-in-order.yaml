format: 1
title: A parent's quantity is handed out to its children, largest need first, until it runs out
family: propagation
tables:
  parent:
    fields:
      quantity: quantity
  child:
    fields:
      parent_ref: reference parent
      need: { kind: quantity, start: [2, 3, 4, 5, 6, 7, 8] }
      granted: quantity
parameters:
  sorting: [orderByDesc, orderBy]
triggers: [update quantity]
effects: [update granted]
rules:
  - name: Hand out the $quantity
    table: parent
    when: after
    on: [update]
    filter: $quantityVALCHANGES
    script: |
      var left = Number(current.$quantity), gr = new GlideRecord('$child');
      gr.addQuery('$parent_ref', current.sys_id);
      gr.$sorting('$need');
      gr.orderBy('u_name');
      gr.query();
      while (gr.next()) {
        gr.$granted = Math.min(left, gr.$need);
        left -= gr.$granted;
        gr.update();
      }
examples:
  - why: Of 8, the need of 6 is met first, and the need of 5 gets the 2 that are left.
    rows:
      parent: { p1: { quantity: 1 } }
      child: { c1: { parent_ref: p1, need: 5, granted: 0 }, c2: { parent_ref: p1, need: 6, granted: 1 } }
    action: { update: p1, values: { quantity: 8 } }
    expect:
      updated: { p1: { quantity: 8 }, c1: { granted: 2 }, c2: { granted: 6 } }
