format: 1
title: A flag follows whether an amount is over a limit kept in a system property
family: threshold
tables:
  record:
    fields:
      amount: amount
      over_limit: flag
parameters:
  limit: [100, 60, 200]
properties:
  $record.review_limit: $limit
triggers: [update amount]
effects: [update over_limit to true]
rules:
  - name: Compare $amount with the limit
    table: record
    when: before
    on: [update]
    filter: $amountVALCHANGES
    script: |
      var limit = parseFloat(gs.getProperty('$record.review_limit', '1000'));
      current.$over_limit = current.$amount > limit;
examples:
  - why: The property says 100, not the fallback of 1000, and 150 is over that.
    rows:
      record: { r1: { amount: 40, over_limit: false } }
    action: { update: r1, values: { amount: 150 } }
    expect:
      updated: { r1: { amount: 150, over_limit: true } }
