format: 1
title: A peak only ever goes up, and counts how often it did
family: derivation
tables:
  record:
    fields:
      quantity: quantity
      peak: quantity
      new_highs: quantity
parameters:
  margin: [0, 2, 5]
triggers: [update quantity]
effects: [update peak, update new_highs]
rules:
  - name: Keep the $quantity peak
    table: record
    when: before
    on: [update]
    filter: $quantityVALCHANGES^$quantityGT_FIELD$peak
    script: |
      current.$peak = Number(current.$quantity) + $margin;
      current.$new_highs++;
examples:
  - why: 12 is above the peak of 9 as a number, so it becomes the peak, for the second time.
    rows:
      record: { r1: { quantity: 5, peak: 9, new_highs: 1 } }
    action: { update: r1, values: { quantity: 12 } }
    expect:
      updated: { r1: { quantity: 12, peak: 12, new_highs: 2 } }
