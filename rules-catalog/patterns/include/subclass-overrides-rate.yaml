format: 1
title: A class extends another include and overrides one of its methods
family: include
tables:
  record:
    fields:
      quantity: quantity
      tariff: amount
parameters:
  rate: [8, 12, 5]
triggers: [update quantity]
effects: [update tariff]
includes:
  - name: BaseTariff
    script: |
      var BaseTariff = Class.create();
      BaseTariff.prototype = {
        perUnit: function () { return 20; },
        total: function (n) { return 10 + n * this.perUnit(); },
        type: 'BaseTariff'
      };
  - name: LocalTariff
    script: |
      var LocalTariff = Class.create();
      LocalTariff.prototype = Object.extendsObject(BaseTariff, { perUnit: function () { return $rate; }, type: 'LocalTariff' });
rules:
  - name: Apply the local $tariff
    table: record
    when: before
    on: [update]
    filter: $quantityVALCHANGES
    script: current.$tariff = new LocalTariff().total(current.$quantity);
examples:
  - why: The inherited total uses the overridden rate, so 10 + 3 * 8.
    rows:
      record: { r1: { quantity: 1, tariff: 18 } }
    action: { update: r1, values: { quantity: 3 } }
    expect:
      updated: { r1: { quantity: 3, tariff: 34 } }
