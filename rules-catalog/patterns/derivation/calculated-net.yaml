format: 1
title: A calculated field takes a deduction off an amount, and a late rule reads the result
family: derivation
tables:
  record:
    fields:
      gross_amount: amount
      net_amount: { kind: amount, calculation: "return Math.max(0, current.$gross_amount - 30);" }
      sizeable: flag
parameters:
  limit: [60, 30, 100]
triggers: [update gross_amount]
effects: [update net_amount, update sizeable to true]
rules:
  - name: Mark a $sizeable $record
    table: record
    when: before
    on: [update]
    filter: $gross_amountVALCHANGES^$net_amount>$limit
    set: $sizeable=true
examples:
  - why: The calculation runs before the rules and gives 100 - 30 = 70, which is over 60.
    rows:
      record: { r1: { gross_amount: 40, net_amount: 10, sizeable: false } }
    action: { update: r1, values: { gross_amount: 100 } }
    expect:
      updated: { r1: { gross_amount: 100, net_amount: 70, sizeable: true } }
