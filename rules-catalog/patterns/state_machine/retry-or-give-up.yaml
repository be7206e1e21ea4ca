format: 1
title: A failure becomes a retry until the attempts run out
family: state_machine
tables:
  record:
    fields:
      state: state running failed
      attempts: { kind: quantity, start: [0, 0, 1, 2] }
      next_step: state undecided retry give_up
parameters:
  most: [2, 1, 3]
triggers: [update state to failed]
effects: [update attempts, update next_step to retry, update next_step]
rules:
  - name: Retry or give up
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$failed
    wrap: false
    script: |
      function onBefore(current, previous) {
        current.$attempts = current.$attempts + 1;
        current.$next_step = current.$attempts > $most ? '$give_up' : '$retry';
      }
examples:
  - why: This is the second attempt, and two are allowed. The platform calls an old-style onBefore function itself.
    rows:
      record: { r1: { state: running, attempts: 1, next_step: undecided } }
    action: { update: r1, values: { state: failed } }
    expect:
      updated: { r1: { state: failed, attempts: 2, next_step: retry } }
