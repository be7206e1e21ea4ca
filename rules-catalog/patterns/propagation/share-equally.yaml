format: 1
title: A parent's amount is shared equally among its children
family: propagation
tables:
  parent:
    fields:
      amount: amount
  child:
    fields:
      parent_ref: reference parent
      share_amount: amount
parameters:
  kept: [0, 10]
triggers: [update amount]
effects: [update share_amount]
rules:
  - name: Share the $amount
    table: parent
    when: after
    on: [update]
    filter: $amountVALCHANGES
    script: |
      var gr = new GlideRecord('$child');
      gr.addQuery('$parent_ref', current.sys_id);
      gr.query();
      var share = Math.floor((current.$amount - $kept) / gr.getRowCount());
      while (gr.next()) {
        gr.setValue('$share_amount', share);
        gr.update();
      }
examples:
  - why: 90 between two is 45 each.
    rows:
      parent: { p1: { amount: 20 } }
      child: { c1: { parent_ref: p1, share_amount: 10 }, c2: { parent_ref: p1, share_amount: 10 } }
    action: { update: p1, values: { amount: 90 } }
    expect:
      updated: { p1: { amount: 90 }, c1: { share_amount: 45 }, c2: { share_amount: 45 } }
