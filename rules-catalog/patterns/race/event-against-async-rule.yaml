format: 1
title: A script action and an async rule both rework the record, in no promised order
family: race
tables:
  record:
    fields:
      state: state open appealed
      award: { kind: amount, start: [40, 80, 120] }
      decided_by: text
parameters:
  extra: [20, 40, 60]
triggers: [update state to appealed]
effects: [update award, update decided_by]
rules:
  - name: Announce the appeal
    table: record
    when: after
    on: [update]
    filter: $stateCHANGESTO$appealed
    script: gs.eventQueue('$record.appealed', current, '', '');
  - name: Halve the $award
    table: record
    when: async
    on: [update]
    filter: $stateCHANGESTO$appealed
    script: |
      current.$award = current.$award / 2;
      current.$decided_by = 'review';
      current.update();
script_actions:
  - name: Top up the $award
    event: $record.appealed
    script: |
      current.$award += $extra;
      current.$decided_by = 'panel';
      current.update();
examples:
  - why: Topping up first gives (80 + 20) / 2. Halving first gives 40 + 20.
    rows:
      record: { r1: { state: open, award: 80 } }
    action: { update: r1, values: { state: appealed } }
    expect:
      - updated: { r1: { state: appealed, award: 50, decided_by: review } }
      - updated: { r1: { state: appealed, award: 60, decided_by: panel } }
