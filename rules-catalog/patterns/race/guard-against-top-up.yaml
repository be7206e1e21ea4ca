format: 1
title: A tied guard refuses the write unless the other rule has topped up first
family: race
tables:
  record:
    fields:
      state: state idle launched
      reserve: { kind: quantity, start: [1, 2, 3, 4] }
      topped_up: flag
parameters:
  top_up: [10, 6, 15]
triggers: [update state to launched]
effects: [abort, update reserve, update topped_up to true]
rules:
  - name: Top up the $reserve
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$launched
    script: |
      current.$reserve += $top_up;
      current.$topped_up = true;
  - name: Require a $reserve
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$launched^$reserve<5
    abort: true
examples:
  - why: The guard sees 12 after the top-up, and 2 before it.
    rows:
      record: { r1: { state: idle, reserve: 2, topped_up: false } }
    action: { update: r1, values: { state: launched } }
    expect:
      - updated: { r1: { state: launched, reserve: 12, topped_up: true } }
      - outcome: aborted
