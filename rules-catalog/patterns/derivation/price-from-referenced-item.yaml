format: 1
title: A line is costed at the price that its item has now
family: derivation
tables:
  item:
    like: item
    fields:
      list_price: amount
  line:
    like: line
    fields:
      item_ref: reference item
      quantity: quantity
      cost: amount
parameters:
  markup: [1, 2, 1.5]
triggers: [update quantity, insert line]
effects: [update cost]
rules:
  - name: Cost the $line
    table: line
    when: before
    on: [insert, update]
    filter: $quantityVALCHANGES^$item_refISNOTEMPTY
    script: |
      var source = current.$item_ref.getRefRecord();
      if (source.isValidRecord()) current.$cost = source.$list_price * current.$quantity * $markup;
examples:
  - why: 3 at the item's price of 20 is 60.
    rows:
      item: { i1: { list_price: 20 } }
      line: { l1: { item_ref: i1, quantity: 1, cost: 20 } }
    action: { update: l1, values: { quantity: 3 } }
    expect:
      updated: { l1: { quantity: 3, cost: 60 } }
