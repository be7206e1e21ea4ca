format: 1
title: A script finds the highest bracket that a quantity reaches in a table of reference data
family: lookup
tables:
  record:
    fields:
      quantity: quantity
      carriage: amount
  bracket:
    fields:
      from_units: quantity
      bracket_price: amount
    rows:
      - { from_units: 0, bracket_price: 10 }
      - { from_units: 6, bracket_price: 40 }
      - { from_units: 13, bracket_price: 90 }
parameters:
  packaging: [0, 10, 20]
triggers: [update quantity]
effects: [update carriage]
rules:
  - name: Find the $carriage $bracket
    table: record
    when: before
    on: [update]
    filter: $quantityVALCHANGES
    script: |
      var gr = new GlideRecord('$bracket');
      gr.addQuery('$from_units', '<=', current.$quantity);
      gr.orderByDesc('$from_units');
      gr.query();
      if (gr.next()) current.$carriage = Number(gr.$bracket_price) + $packaging;
examples:
  - why: 12 reaches the bracket from 6, and not the one from 13.
    rows:
      record: { r1: { quantity: 1, carriage: 10 } }
    action: { update: r1, values: { quantity: 12 } }
    expect:
      updated: { r1: { quantity: 12, carriage: 40 } }
