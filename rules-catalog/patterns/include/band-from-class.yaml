format: 1
title: A class in a script include sorts a quantity into a band
family: include
tables:
  record:
    fields:
      quantity: quantity
      size_band: state small medium large
parameters:
  low: [5, 3, 8]
  high: [12, 10, 15]
triggers: [update quantity]
effects: [update size_band to large, update size_band]
includes:
  - name: SizeBands
    script: |
      var SizeBands = Class.create();
      SizeBands.prototype = {
        initialize: function (low, high) { this.low = low; this.high = high; },
        of: function (n) { return n >= this.high ? '$large' : n >= this.low ? '$medium' : '$small'; },
        type: 'SizeBands'
      };
rules:
  - name: Band the $record by $quantity
    table: record
    when: before
    on: [update]
    filter: $quantityVALCHANGES
    script: current.$size_band = new SizeBands($low, $high).of(+current.$quantity);
examples:
  - why: 12 is exactly the upper bound, which belongs to the large band.
    rows:
      record: { r1: { quantity: 2, size_band: small } }
    action: { update: r1, values: { quantity: 12 } }
    expect:
      updated: { r1: { quantity: 12, size_band: large } }
