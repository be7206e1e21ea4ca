format: 1
title: The Abort action box refuses to dispatch a record that is too large
family: validation
tables:
  record:
    fields:
      state: state packed dispatched
      quantity: quantity
parameters:
  limit: [10, 7, 14]
triggers: [update state to dispatched]
effects: [abort]
rules:
  - name: Too large to dispatch
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$dispatched^$quantity>$limit
    abort: true
    message: Split it before dispatching
examples:
  - why: 11 is over 10.
    rows:
      record: { r1: { state: packed, quantity: 11 } }
    action: { update: r1, values: { state: dispatched } }
    expect: { outcome: aborted }
