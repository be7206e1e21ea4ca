format: 1
title: A line's approval adds its amount to the account two references away
family: rollup
tables:
  account:
    like: account
    fields:
      committed_amount: amount
  order:
    like: order
    fields:
      account_ref: reference account
  line:
    like: line
    fields:
      order_ref: reference order
      state: state proposed agreed
      amount: amount
parameters:
  fee: [0, 10, 30]
triggers: [update state to agreed]
effects: [update committed_amount]
rules:
  - name: Commit the $line to its $account
    table: line
    when: after
    on: [update]
    filter: $stateCHANGESTO$agreed^$order_ref.$account_refISNOTEMPTY
    script: |
      var top = current.$order_ref.$account_ref.getRefRecord();
      top.$committed_amount = Number(top.$committed_amount) + Number(current.$amount) + $fee;
      top.update();
examples:
  - why: 70 joins the 100 that the account had. The order between them is not written.
    rows:
      account: { a1: { committed_amount: 100 } }
      order: { o1: { account_ref: a1 } }
      line: { l1: { order_ref: o1, state: proposed, amount: 70 } }
    action: { update: l1, values: { state: agreed } }
    expect:
      updated: { l1: { state: agreed }, a1: { committed_amount: 170 } }
