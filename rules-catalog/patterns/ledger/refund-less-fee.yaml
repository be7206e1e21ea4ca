format: 1
title: Returning a child refunds its amount to the parent, less a fee, and zeroes it
family: ledger
tables:
  parent:
    fields:
      balance: amount
  child:
    fields:
      parent_ref: reference parent
      returned: flag
      paid_amount: { kind: amount, start: [40, 80, 120, 200] }
parameters:
  fee: [10, 0, 30]
triggers: [update returned to true]
effects: [update balance, update paid_amount]
rules:
  - name: Refund the $child
    table: child
    when: before
    on: [update]
    filter: $returnedCHANGESTOtrue^$paid_amount>0
    script: |
      var owner = new GlideRecord('$parent');
      if (owner.get('sys_id', current.$parent_ref)) {
        owner.addValue('$balance', current.$paid_amount - $fee);
        owner.update();
      }
      current.$paid_amount = 0;
examples:
  - why: 80 less the fee of 10 joins a balance of 5.
    rows:
      parent: { p1: { balance: 5 } }
      child: { c1: { parent_ref: p1, returned: false, paid_amount: 80 } }
    action: { update: c1, values: { returned: true } }
    expect:
      updated: { c1: { returned: true, paid_amount: 0 }, p1: { balance: 75 } }
