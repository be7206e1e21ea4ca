format: 1
title: Two script actions handle one event in order, the second building on the first
family: event
tables:
  record:
    fields:
      state: state open audited
      grade: quantity
      certified: flag
parameters:
  marks: [6, 3, 9]
triggers: [update state to audited]
effects: [update grade, update certified to true]
rules:
  - name: Announce the audit
    table: record
    when: after
    on: [update]
    filter: $stateCHANGESTO$audited
    script: gs.eventQueue('$record.audited', current, '', '');
script_actions:
  - name: Add the marks
    event: $record.audited
    order: 100
    script: |
      current.$grade += $marks;
      current.update();
  - name: Certify a good $grade
    event: $record.audited
    order: 200
    condition: current.$grade >= 5
    script: |
      current.$certified = true;
      current.update();
examples:
  - why: The first action makes the grade 6, which the second's condition then sees.
    rows:
      record: { r1: { state: open, grade: 0, certified: false } }
    action: { update: r1, values: { state: audited } }
    expect:
      updated: { r1: { state: audited, grade: 6, certified: true } }
