format: 1
title: A lookup on two flags sets a priority and a response time, by exact match
family: lookup
tables:
  record:
    fields:
      widespread: flag
      pressing: flag
      priority: quantity
      response_hours: quantity
  matrix:
    extends: dl_matcher
    fields:
      is_widespread: flag
      is_pressing: flag
      gives_priority: quantity
      gives_hours: quantity
    rows:
      - { is_widespread: true, is_pressing: true, gives_priority: 1, gives_hours: $fastest }
      - { is_widespread: true, is_pressing: false, gives_priority: 2, gives_hours: 8 }
      - { is_widespread: false, is_pressing: true, gives_priority: 3, gives_hours: $middling }
parameters:
  fastest: [2, 1, 4]
  middling: [12, 16, 10]
triggers: [update pressing to true]
effects: [update priority, update response_hours]
lookups:
  - name: $record priority matrix
    table: record
    matcher: matrix
    on: [update]
    match: { widespread: is_widespread, pressing: is_pressing }
    set: { priority: gives_priority, response_hours: gives_hours }
    exact: true
    replace: true
examples:
  - why: Pressing and not widespread is the third row.
    rows:
      record: { r1: { widespread: false, pressing: false, priority: 0, response_hours: 0 } }
    action: { update: r1, values: { pressing: true } }
    expect:
      updated: { r1: { pressing: true, priority: 3, response_hours: 12 } }
