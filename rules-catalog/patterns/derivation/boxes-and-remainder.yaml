format: 1
title: A quantity is split into full packs and a remainder
family: derivation
tables:
  record:
    fields:
      quantity: quantity
      packs: quantity
      loose: quantity
parameters:
  size: [4, 3, 6]
triggers: [update quantity]
effects: [update packs, update loose]
rules:
  - name: Pack the $quantity
    table: record
    when: before
    on: [update]
    condition: current.$quantity.changes()
    script: |
      const units = Number(current.$quantity);
      current.setValue('$packs', Math.floor(units / $size));
      current.setValue('$loose', units % $size);
examples:
  - why: 14 is three packs of 4, and 2 over.
    rows:
      record: { r1: { quantity: 4, packs: 1, loose: 0 } }
    action: { update: r1, values: { quantity: 14 } }
    expect:
      updated: { r1: { quantity: 14, packs: 3, loose: 2 } }
