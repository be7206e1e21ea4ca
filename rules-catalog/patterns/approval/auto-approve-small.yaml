format: 1
title: A submitted record is approved at once when it is small, and otherwise waits
family: approval
tables:
  record:
    fields:
      state: state draft submitted
      amount: amount
      approval: state not_requested approved requested
parameters:
  limit: [200, 120, 260]
triggers: [update state to submitted]
effects: [update approval to approved, update approval]
rules:
  - name: Approve a small $record
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$submitted^$amount<=$limit
    set: $approval=$approved
  - name: Request approval of a large $record
    table: record
    when: before
    on: [update]
    order: 200
    filter: $stateCHANGESTO$submitted^$amount>$limit
    set: $approval=$requested
examples:
  - why: 200 is exactly the limit, which still counts as small.
    rows:
      record: { r1: { state: draft, amount: 200, approval: not_requested } }
    action: { update: r1, values: { state: submitted } }
    expect:
      updated: { r1: { state: submitted, approval: approved } }
