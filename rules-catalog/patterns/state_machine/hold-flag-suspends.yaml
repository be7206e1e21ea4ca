format: 1
title: Raising a flag suspends the record and counts the suspension
family: state_machine
tables:
  record:
    fields:
      blocked: flag
      state: state running suspended
      strikes: quantity
parameters:
  weight: [1, 2, 3]
triggers: [update blocked to true]
effects: [update state to suspended, update strikes]
rules:
  - name: Suspend when $blocked
    table: record
    when: before
    on: [update]
    condition: current.$blocked.changesTo(true)
    script: |
      current.setValue('$state', '$suspended');
      current.$strikes = parseInt(current.getValue('$strikes') || '0', 10) + $weight;
examples:
  - why: The flag goes from false to true, so the state is set and 2 strikes become 3.
    rows:
      record: { r1: { blocked: false, state: running, strikes: 2 } }
    action: { update: r1, values: { blocked: true } }
    expect:
      updated: { r1: { blocked: true, state: suspended, strikes: 3 } }
