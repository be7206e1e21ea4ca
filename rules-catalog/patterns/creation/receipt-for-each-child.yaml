format: 1
title: Settling a parent writes a receipt for each child that has an amount worth it
family: creation
tables:
  parent:
    fields:
      settled: flag
  child:
    fields:
      parent_ref: reference parent
      amount: amount
  receipt:
    like: entry
    fields:
      child_ref: reference child
      received: amount
parameters:
  least: [50, 20, 120]
triggers: [update settled to true]
effects: [insert receipt]
rules:
  - name: Write a $receipt for each $child
    table: parent
    when: after
    on: [update]
    filter: $settledCHANGESTOtrue
    script: |
      var due = new GlideRecord('$child');
      due.addEncodedQuery('$parent_ref=' + current.sys_id + '^$amount>=$least');
      due.query();
      while (due.next()) {
        var gr = new GlideRecord('$receipt');
        gr.$child_ref = due.sys_id;
        gr.$received = due.$amount;
        gr.insert();
      }
examples:
  - why: 100 is at least 50 as a number, and 40 is not.
    rows:
      parent: { p1: { settled: false } }
      child: { c1: { parent_ref: p1, amount: 100 }, c2: { parent_ref: p1, amount: 40 } }
    action: { update: p1, values: { settled: true } }
    expect:
      updated: { p1: { settled: true } }
      inserted: { receipt: [{ child_ref: c1, received: 100 }] }
