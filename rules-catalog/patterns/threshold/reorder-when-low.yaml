format: 1
title: Stock that falls below the reorder point raises an order for the shortfall
family: threshold
tables:
  record:
    fields:
      quantity: quantity
  refill:
    like: entry
    fields:
      record_ref: reference record
      ordered: quantity
parameters:
  point: [14, 11, 17]
triggers: [update quantity]
effects: [insert refill]
rules:
  - name: Refill a low $record
    table: record
    when: after
    on: [update]
    filter: $quantityVALCHANGES^$quantity<$point
    script: |
      var gr = new GlideRecord('$refill');
      gr.initialize();
      gr.setValue('$record_ref', current.getUniqueValue());
      gr.setValue('$ordered', 20 - current.$quantity);
      gr.insert();
examples:
  - why: 9 is under 14, and 11 more make 20.
    rows:
      record: { r1: { quantity: 16 } }
    action: { update: r1, values: { quantity: 9 } }
    expect:
      updated: { r1: { quantity: 9 } }
      inserted: { refill: [{ record_ref: r1, ordered: 11 }] }
