format: 1
title: A filter with two alternatives marks a record that is in a band, or is forced
family: threshold
tables:
  record:
    fields:
      quantity: quantity
      forced: { kind: flag, start: [false, false, true] }
      sampled: flag
      sample_size: quantity
parameters:
  from: [5, 3, 9]
triggers: [update quantity]
effects: [update sampled to true, update sample_size]
rules:
  - name: Sample the $record
    table: record
    when: before
    on: [update]
    filter: $quantityVALCHANGES^$quantityBETWEEN$from@18^NQ$quantityVALCHANGES^$forced=true
    set: $sampled=true^$sample_sizeSAMEAS$quantity
examples:
  - why: 2 is outside the band, but the second alternative holds. The template copies the quantity.
    rows:
      record: { r1: { quantity: 1, forced: true, sampled: false, sample_size: 0 } }
    action: { update: r1, values: { quantity: 2 } }
    expect:
      updated: { r1: { quantity: 2, sampled: true, sample_size: 2 } }
