format: 1
title: The old amount is kept beside the new one, with the direction of the change
family: derivation
tables:
  record:
    fields:
      amount: amount
      former_amount: amount
      trend: state steady rising falling
triggers: [update amount]
effects: [update former_amount, update trend to rising, update trend]
rules:
  - name: Track the $amount trend
    table: record
    when: before
    on: [update]
    condition: current.$amount != previous.$amount
    script: |
      current.$former_amount = previous.$amount;
      current.$trend = current.$amount - previous.$amount > 0 ? '$rising' : '$falling';
examples:
  - why: 90 is more than 60, so the trend is rising and 60 is remembered.
    rows:
      record: { r1: { amount: 60, former_amount: 0, trend: steady } }
    action: { update: r1, values: { amount: 90 } }
    expect:
      updated: { r1: { amount: 90, former_amount: 60, trend: rising } }
