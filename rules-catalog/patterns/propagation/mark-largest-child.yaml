format: 1
title: A change of a parent's amount puts only its largest child up for review
family: propagation
tables:
  parent:
    fields:
      amount: amount
  child:
    fields:
      parent_ref: reference parent
      size: quantity
      review_state: state unreviewed under_review
parameters:
  sorting: [orderByDesc, orderBy]
triggers: [update amount]
effects: [update review_state to under_review]
rules:
  - name: Review one $child
    table: parent
    when: after
    on: [update]
    filter: $amountVALCHANGES
    script: |
      var gr = new GlideRecord('$child');
      gr.addQuery('$parent_ref', current.sys_id);
      gr.$sorting('$size');
      gr.orderBy('u_name');
      gr.query();
      if (!gr.next()) return;
      gr.$review_state = '$under_review';
      gr.update();
examples:
  - why: 10 is larger than 9 as a number.
    rows:
      parent: { p1: { amount: 10 } }
      child: { c1: { parent_ref: p1, size: 9, review_state: unreviewed }, c2: { parent_ref: p1, size: 10, review_state: unreviewed } }
    action: { update: p1, values: { amount: 20 } }
    expect:
      updated: { p1: { amount: 20 }, c2: { review_state: under_review } }
