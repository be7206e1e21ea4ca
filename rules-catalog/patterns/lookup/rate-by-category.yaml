format: 1
title: A data lookup sets a rate from the category, with a catch-all row last
family: lookup
tables:
  record:
    fields:
      category: category basic premium bulk
      rate: amount
  rate_card:
    extends: dl_matcher
    fields:
      card_category: category
      card_rate: amount
    rows:
      - { card_category: premium, card_rate: $premium_rate }
      - { card_category: bulk, card_rate: 40 }
      - { card_rate: $usual_rate }
parameters:
  premium_rate: [240, 180, 320]
  usual_rate: [90, 70, 120]
triggers: [update category, insert record]
effects: [update rate]
lookups:
  - name: $record rates
    table: record
    matcher: rate_card
    on: [insert, update]
    match: { category: card_category }
    set: { rate: card_rate }
    replace: true
examples:
  - why: The first row and the catch-all both match, and the first has the lower order. The old rate is replaced.
    rows:
      record: { r1: { category: basic, rate: 90 } }
    action: { update: r1, values: { category: premium } }
    expect:
      updated: { r1: { category: premium, rate: 240 } }
