format: 1
title: One rule leaves a top-level variable that a later rule reads
family: state_machine
tables:
  record:
    fields:
      quantity: quantity
      growth: quantity
      grown: flag
parameters:
  factor: [1, 2, 3]
triggers: [update quantity]
effects: [update growth, update grown to true]
rules:
  - name: Measure $quantity growth
    table: record
    when: before
    on: [update]
    filter: $quantityVALCHANGES
    wrap: false
    script: var measuredGrowth = (current.$quantity - previous.$quantity) * $factor;
  - name: Store $quantity growth
    table: record
    when: before
    on: [update]
    order: 200
    filter: $quantityVALCHANGES
    script: |
      current.$growth = Math.abs(measuredGrowth);
      current.$grown = measuredGrowth > 0;
examples:
  - why: The first rule's variable, 9 - 4 = 5, is still there for the second.
    rows:
      record: { r1: { quantity: 4, growth: 0, grown: false } }
    action: { update: r1, values: { quantity: 9 } }
    expect:
      updated: { r1: { quantity: 9, growth: 5, grown: true } }
