format: 1
title: Set field values start every new record in review with an allowance of tries
family: default
tables:
  record:
    fields:
      intake_state: state draft in_review
      tries_left: quantity
parameters:
  tries: [3, 5, 8]
triggers: [insert record]
effects: [update intake_state to in_review, update tries_left]
rules:
  - name: Take in the $record
    table: record
    when: before
    on: [insert]
    set: $intake_state=$in_review^$tries_left=$tries
examples:
  - why: The template replaces the default state and sets the 3 tries.
    action: { insert: record }
    expect:
      inserted: { record: [{ intake_state: in_review, tries_left: 3 }] }
