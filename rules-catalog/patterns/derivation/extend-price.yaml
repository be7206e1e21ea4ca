format: 1
title: A line's total is its quantity times its price
family: derivation
tables:
  line:
    fields:
      quantity: quantity
      unit_price: { kind: amount, start: [10, 15, 20, 25] }
      total_amount: amount
parameters:
  fee: [0, 5, 20]
triggers: [update quantity, update unit_price, insert line]
effects: [update total_amount]
rules:
  - name: Extend the $line price
    table: line
    when: before
    on: [insert, update]
    condition: current.$quantity.changes() || current.$unit_price.changes()
    script: |
      var handling = $fee;
      current.$total_amount = current.$quantity * current.$unit_price + handling;
examples:
  - why: 4 at 15 each is 60, and the fee is 5.
    parameters: { fee: 5 }
    rows:
      line: { l1: { quantity: 2, unit_price: 15, total_amount: 35 } }
    action: { update: l1, values: { quantity: 4 } }
    expect:
      updated: { l1: { quantity: 4, total_amount: 65 } }
