format: 1
title: An escalation moves the record to the senior group and counts the hand-over
family: routing
tables:
  record:
    fields:
      escalated: flag
      team: group first_line second_line
      handovers: quantity
parameters:
  cost: [1, 2]
triggers: [update escalated to true]
effects: [update team, update handovers]
rules:
  - name: Hand over when $escalated
    table: record
    when: before
    on: [update]
    condition: current.$escalated.changesTo(true) && current.$team != '$second_line'
    script: |
      current.$team = current.$team.nil() ? '$first_line' : '$second_line';
      current.$handovers += $cost;
examples:
  - why: It was with the first line, so it goes to the second.
    rows:
      record: { r1: { escalated: false, team: first_line, handovers: 0 } }
    action: { update: r1, values: { escalated: true } }
    expect:
      updated: { r1: { escalated: true, team: second_line, handovers: 1 } }
