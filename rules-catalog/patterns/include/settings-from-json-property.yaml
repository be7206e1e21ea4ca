format: 1
title: An include reads its settings from a property that holds JSON
family: include
tables:
  record:
    fields:
      state: state quoted signed
      amount: amount
      deposit: amount
      instalments: quantity
parameters:
  percent: [20, 10, 50]
properties:
  desk.payment_terms: '{"down": $percent, "each": 40}'
triggers: [update state to signed]
effects: [update deposit, update instalments]
includes:
  - name: PaymentTerms
    script: |
      var PaymentTerms = { read: function () { return JSON.parse(gs.getProperty('desk.payment_terms', '{}')); } };
rules:
  - name: Set the payment terms
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$signed
    script: |
      const { down, each } = PaymentTerms.read();
      current.$deposit = current.$amount * down / 100;
      current.$instalments = Math.ceil((current.$amount - current.$deposit) / each);
examples:
  - why: A fifth of 150 is 30, and the other 120 is three instalments of 40.
    rows:
      record: { r1: { state: quoted, amount: 150, deposit: 0, instalments: 0 } }
    action: { update: r1, values: { state: signed } }
    expect:
      updated: { r1: { state: signed, deposit: 30, instalments: 3 } }
