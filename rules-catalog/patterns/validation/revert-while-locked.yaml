format: 1
title: An edit to a locked record is undone, not refused, and is counted
family: validation
tables:
  record:
    fields:
      quantity: quantity
      locked: { kind: flag, start: [true, true, false] }
      ignored_edits: quantity
triggers: [update quantity]
effects: [update ignored_edits]
rules:
  - name: Undo edits while $locked
    table: record
    when: before
    on: [update]
    filter: $quantityVALCHANGES^$locked=true
    script: |
      current.$quantity = previous.$quantity;
      current.$ignored_edits += 1;
examples:
  - why: The quantity goes back to 4, so only the counter changes.
    rows:
      record: { r1: { quantity: 4, locked: true, ignored_edits: 0 } }
    action: { update: r1, values: { quantity: 9 } }
    expect:
      updated: { r1: { ignored_edits: 1 } }
