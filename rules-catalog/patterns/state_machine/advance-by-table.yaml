format: 1
title: A flag moves the stage on by a table of successors, and counts the move
family: state_machine
tables:
  record:
    fields:
      signed: flag
      stage: state drafted checked issued
      moves: quantity
triggers: [update signed to true]
effects: [update stage to checked, update moves]
rules:
  - name: Advance the $stage
    table: record
    when: before
    on: [update]
    filter: $signedCHANGESTOtrue
    script: |
      var successors = { '$drafted': '$checked', '$checked': '$issued' };
      var next = successors[current.$stage];
      if (next) {
        current.$stage = next;
        current.$moves++;
      }
examples:
  - why: The stage after the first is the second.
    rows:
      record: { r1: { signed: false, stage: drafted, moves: 0 } }
    action: { update: r1, values: { signed: true } }
    expect:
      updated: { r1: { signed: true, stage: checked, moves: 1 } }
