format: 1
title: Editing the quantity voids the sign-off and starts a new revision
family: state_machine
tables:
  record:
    fields:
      quantity: quantity
      signed_off: flag
      revision: quantity
parameters:
  tolerance: [0, 2, 4]
triggers: [update quantity]
effects: [update signed_off to false, update revision]
rules:
  - name: Void the sign-off
    table: record
    when: before
    on: [update]
    condition: Math.abs(current.$quantity - previous.$quantity) > $tolerance && current.$signed_off
    script: |
      current.$signed_off = false;
      current.$revision += 1;
examples:
  - why: The quantity moves by 1, which is more than the tolerance of 0.
    rows:
      record: { r1: { quantity: 3, signed_off: true, revision: 1 } }
    action: { update: r1, values: { quantity: 4 } }
    expect:
      updated: { r1: { quantity: 4, signed_off: false, revision: 2 } }
