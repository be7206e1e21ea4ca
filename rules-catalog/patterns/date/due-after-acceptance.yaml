format: 1
title: Accepting a record stamps the time and sets a due time some days later
family: date
tables:
  record:
    fields:
      state: state offered accepted
      accepted_at: time
      due_at: time
parameters:
  days: [3, 7, 14]
triggers: [update state to accepted]
effects: [update accepted_at, update due_at]
rules:
  - name: Set the $record due time
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$accepted
    script: |
      var due = new GlideDateTime();
      current.$accepted_at = due.getValue();
      due.addDaysUTC($days);
      current.$due_at = due;
examples:
  - why: The clock reads 2 March at 09:00, and three days later is 5 March.
    rows:
      record: { r1: { state: offered } }
    action: { update: r1, values: { state: accepted } }
    expect:
      updated: { r1: { state: accepted, accepted_at: '2026-03-02 09:00:00', due_at: '2026-03-05 09:00:00' } }
