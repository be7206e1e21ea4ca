format: 1
title: Tied rules add a surcharge to an amount and multiply it, so their order decides the result
family: race
tables:
  record:
    fields:
      rush: flag
      rush_amount: { kind: amount, start: [20, 40, 50, 80] }
parameters:
  surcharge: [10, 25, 40]
  factor: [2, 3]
triggers: [update rush to true]
effects: [update rush_amount]
rules:
  - name: Add the $rush surcharge
    table: record
    when: before
    on: [update]
    filter: $rushCHANGESTOtrue
    script: current.$rush_amount = Number(current.$rush_amount) + $surcharge;
  - name: Apply the $rush multiplier
    table: record
    when: before
    on: [update]
    filter: $rushCHANGESTOtrue
    script: current.$rush_amount *= $factor;
examples:
  - why: Adding first gives (50 + 10) * 2. Multiplying first gives 50 * 2 + 10.
    rows:
      record: { r1: { rush: false, rush_amount: 50 } }
    action: { update: r1, values: { rush: true } }
    expect:
      - updated: { r1: { rush: true, rush_amount: 120 } }
      - updated: { r1: { rush: true, rush_amount: 110 } }
