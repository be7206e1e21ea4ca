format: 1
title: A code is built from the state and a padded quantity
family: derivation
tables:
  record:
    fields:
      state: state open booked
      quantity: quantity
      code: text
      coded: flag
parameters:
  prefix: [BK, RS, CF]
triggers: [update state to booked]
effects: [update code, update coded to true]
rules:
  - name: Issue the $record code
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$booked
    script: |
      current.$code = '$prefix-' + ('000' + current.$quantity).slice(-3);
      current.$coded = !gs.nil(current.$code);
examples:
  - why: 7 padded to three digits is 007.
    rows:
      record: { r1: { state: open, quantity: 7, coded: false } }
    action: { update: r1, values: { state: booked } }
    expect:
      updated: { r1: { state: booked, code: BK-007, coded: true } }
