format: 1
title: A quantity over the cap is stored as the cap, and the excess is kept apart
family: derivation
tables:
  record:
    fields:
      quantity: quantity
      backlog: quantity
parameters:
  cap: [6, 4, 9]
triggers: [update quantity]
effects: [update backlog]
rules:
  - name: Cap the $quantity
    table: record
    when: before
    on: [update]
    filter: $quantityVALCHANGES^$quantity>$cap
    script: |
      current.$backlog = Number(current.$backlog) + (current.$quantity - $cap);
      current.$quantity = $cap;
examples:
  - why: 10 is 4 over the cap of 6, and those 4 join a backlog of 1.
    rows:
      record: { r1: { quantity: 2, backlog: 1 } }
    action: { update: r1, values: { quantity: 10 } }
    expect:
      updated: { r1: { quantity: 6, backlog: 5 } }
