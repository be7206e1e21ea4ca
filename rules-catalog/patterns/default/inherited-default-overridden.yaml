format: 1
title: A child table overrides the default that it inherits, and a rule on the base table reads it
family: default
tables:
  record:
    extends: work_record
    fields:
      grace_days: { kind: quantity, inherited: true, default: 30, override: $days }
      short_notice: { kind: flag, inherited: true }
parameters:
  days: [5, 3, 7]
triggers: [insert record]
effects: [update grace_days, update short_notice to true]
rules:
  - name: Mark short notice
    table: work_record
    when: before
    on: [insert]
    filter: $grace_days<10
    set: $short_notice=true
examples:
  - why: The override replaces the default of 30 with 5 before any rule runs. The base table's rule runs for the child, and 5 is under 10.
    action: { insert: record }
    expect:
      inserted: { record: [{ grace_days: 5, short_notice: true }] }
