format: 1
title: A discount rate steps up with the amount
family: derivation
tables:
  record:
    fields:
      amount: amount
      discount: amount
      payable: amount
parameters:
  upper: [200, 150, 250]
triggers: [update amount]
effects: [update discount, update payable]
rules:
  - name: Discount by tier
    table: record
    when: before
    on: [update]
    filter: $amountVALCHANGES
    script: |
      var gross = parseFloat(current.getValue('$amount')) || 0;
      var rate = gross >= $upper ? 0.2 : gross >= 50 ? 0.1 : 0;
      current.$discount = gross * rate;
      current.$payable = gross - gross * rate;
examples:
  - why: 200 reaches the upper tier, so a fifth, 40, comes off.
    rows:
      record: { r1: { amount: 40, discount: 0, payable: 40 } }
    action: { update: r1, values: { amount: 200 } }
    expect:
      updated: { r1: { amount: 200, discount: 40, payable: 160 } }
