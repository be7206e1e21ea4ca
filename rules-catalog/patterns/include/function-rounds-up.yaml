format: 1
title: A classless include rounds a fee up to a step, with a minimum
family: include
tables:
  record:
    fields:
      amount: amount
      fee: amount
parameters:
  step: [5, 10, 25]
triggers: [update amount]
effects: [update fee]
includes:
  - name: feeFor
    script: |
      function feeFor(value) {
        return Math.max($step, Math.ceil(value * 0.15 / $step) * $step);
      }
rules:
  - name: Work out the $fee
    table: record
    when: before
    on: [update]
    filter: $amountVALCHANGES
    script: current.$fee = feeFor(current.$amount);
examples:
  - why: 15% of 110 is 16.5, which rounds up to 20.
    rows:
      record: { r1: { amount: 10, fee: 5 } }
    action: { update: r1, values: { amount: 110 } }
    expect:
      updated: { r1: { amount: 110, fee: 20 } }
