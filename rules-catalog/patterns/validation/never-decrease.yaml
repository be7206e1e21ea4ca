format: 1
title: A reading may not go down
family: validation
tables:
  record:
    fields:
      reading: quantity
parameters:
  slack: [0, 2, 5]
triggers: [update reading]
effects: [abort]
rules:
  - name: Keep the $reading rising
    table: record
    when: before
    on: [update]
    condition: previous.$reading - current.$reading > $slack
    script: current.setAbortAction(true);
examples:
  - why: 9 is below 10.
    rows:
      record: { r1: { reading: 10 } }
    action: { update: r1, values: { reading: 9 } }
    expect: { outcome: aborted }
