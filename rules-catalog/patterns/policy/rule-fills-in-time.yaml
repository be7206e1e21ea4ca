format: 1
title: A rule fills a mandatory field before the data policy looks, but only for small records
family: policy
tables:
  record:
    fields:
      state: state open written_off
      amount: amount
      justification: text
parameters:
  limit: [150, 100, 220]
triggers: [update state to written_off]
effects: [abort, update justification]
rules:
  - name: Justify a small write-off
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$written_off^$amount<$limit
    set: $justification=below the limit
policies:
  - { name: A write-off needs a reason, table: record, filter: $stateCHANGESTO$written_off, mandatory: [justification] }
examples:
  - why: The rule's order is below 1000, so it runs before the policy.
    rows:
      record: { r1: { state: open, amount: 40 } }
    action: { update: r1, values: { state: written_off } }
    expect:
      updated: { r1: { state: written_off, justification: below the limit } }
  - why: Nothing fills the field for 150.
    rows:
      record: { r1: { state: open, amount: 150 } }
    action: { update: r1, values: { state: written_off } }
    expect: { outcome: aborted }
