format: 1
title: One tied rule's filter holds only if the other has already run
family: race
tables:
  record:
    fields:
      inspected: flag
      cleared: flag
      bonus: amount
      bonus_state: state unpaid paid_out
parameters:
  reward: [30, 60, 90]
triggers: [update inspected to true]
effects: [update cleared to true, update bonus, update bonus_state]
rules:
  - name: Clear when $inspected
    table: record
    when: before
    on: [update]
    filter: $inspectedCHANGESTOtrue
    set: $cleared=true
  - name: Reward when $cleared
    table: record
    when: before
    on: [update]
    filter: $inspectedCHANGESTOtrue^$cleared=true
    set: $bonus=$reward^$bonus_state=$paid_out
examples:
  - why: If the reward's filter is tested first, the record is not cleared yet and the rule is skipped.
    rows:
      record: { r1: { inspected: false, cleared: false, bonus: 0, bonus_state: unpaid } }
    action: { update: r1, values: { inspected: true } }
    expect:
      - updated: { r1: { inspected: true, cleared: true, bonus: 30, bonus_state: paid_out } }
      - updated: { r1: { inspected: true, cleared: true } }
