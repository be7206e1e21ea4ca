format: 1
title: A record goes to whichever of two groups has fewer records
family: routing
tables:
  record:
    fields:
      state: state unsorted ready
      team: group day_shift night_shift
      routed: flag
parameters:
  bias: [0, 2]
triggers: [update state to ready]
effects: [update team, update routed to true]
rules:
  - name: Balance the $record load
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$ready
    script: |
      function load(group) {
        var gr = new GlideRecord('$record');
        gr.addQuery('$team', group);
        gr.query();
        return gr.getRowCount();
      }
      current.$team = load('$day_shift') <= load('$night_shift') + $bias ? '$day_shift' : '$night_shift';
      current.$routed = true;
examples:
  - why: The day shift has one record and the night shift none.
    rows:
      record: { r1: { state: unsorted, routed: false }, r2: { state: ready, team: day_shift } }
    action: { update: r1, values: { state: ready } }
    expect:
      updated: { r1: { state: ready, team: night_shift, routed: true } }
