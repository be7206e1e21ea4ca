format: 1
title: One tied rule recomputes a total while the other derives two fields from it
family: race
tables:
  record:
    fields:
      quantity: quantity
      subtotal: amount
      tax: amount
      grand_total: amount
parameters:
  price: [10, 20, 30]
triggers: [update quantity]
effects: [update subtotal, update tax, update grand_total]
rules:
  - name: Work out the $subtotal
    table: record
    when: before
    on: [update]
    filter: $quantityVALCHANGES
    script: current.$subtotal = current.$quantity * $price;
  - name: Work out the $tax
    table: record
    when: before
    on: [update]
    filter: $quantityVALCHANGES
    script: |
      current.$tax = current.$subtotal / 10 + 1;
      current.$grand_total = Number(current.$subtotal) + Number(current.$tax);
examples:
  - why: The tax is a tenth plus 1, of the new subtotal 50 or of the old one, 20.
    rows:
      record: { r1: { quantity: 2, subtotal: 20, tax: 0, grand_total: 0 } }
    action: { update: r1, values: { quantity: 5 } }
    expect:
      - updated: { r1: { quantity: 5, subtotal: 50, tax: 6, grand_total: 56 } }
      - updated: { r1: { quantity: 5, subtotal: 50, tax: 3, grand_total: 23 } }
