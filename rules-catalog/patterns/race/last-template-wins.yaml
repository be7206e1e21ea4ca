format: 1
title: Two tied templates set the same two fields
family: race
tables:
  record:
    fields:
      state: state open referred
      lane: state unsorted fast slow
      wait_days: quantity
parameters:
  quick: [2, 1, 4]
triggers: [update state to referred]
effects: [update lane, update wait_days]
rules:
  - name: Send to the fast $lane
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$referred
    set: $lane=$fast^$wait_days=$quick
  - name: Send to the slow $lane
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$referred
    set: $lane=$slow^$wait_days=15
examples:
  - why: Whichever runs last keeps its values.
    rows:
      record: { r1: { state: open, lane: unsorted, wait_days: 0 } }
    action: { update: r1, values: { state: referred } }
    expect:
      - updated: { r1: { state: referred, lane: slow, wait_days: 15 } }
      - updated: { r1: { state: referred, lane: fast, wait_days: 2 } }
