format: 1
title: A data policy makes an amount read-only once the record is booked
family: policy
tables:
  record:
    fields:
      booked: flag
      amount: amount
triggers: [update amount]
effects: [abort]
policies:
  - { name: Freeze a $booked $record, table: record, filter: $booked=true, read_only: [amount] }
examples:
  - why: The record is booked, so a change to the amount is refused.
    rows:
      record: { r1: { booked: true, amount: 10 } }
    action: { update: r1, values: { amount: 20 } }
    expect: { outcome: aborted }
