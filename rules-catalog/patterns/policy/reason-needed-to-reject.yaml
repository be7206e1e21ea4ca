format: 1
title: A data policy demands a reason before a record is rejected
family: policy
tables:
  record:
    fields:
      review_state: state submitted rejected
      reason: { kind: text, start: ['', '', Duplicate] }
triggers: [update review_state to rejected]
effects: [abort]
policies:
  - { name: A $rejected $record needs a reason, table: record, filter: $review_state=$rejected, mandatory: [reason] }
examples:
  - why: The condition holds after the write and the reason is empty, so the write is refused.
    rows:
      record: { r1: { review_state: submitted } }
    action: { update: r1, values: { review_state: rejected } }
    expect: { outcome: aborted }
