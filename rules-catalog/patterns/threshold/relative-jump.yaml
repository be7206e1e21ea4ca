format: 1
title: A change of more than a percentage is sent for review
family: threshold
tables:
  record:
    fields:
      amount: amount
      check_state: state unchecked queried
      jump: quantity
parameters:
  percent: [20, 10, 50]
triggers: [update amount]
effects: [update check_state to queried, update jump]
rules:
  - name: Query a jump in $amount
    table: record
    when: before
    on: [update]
    filter: $amountVALCHANGES
    script: |
      var was = Number(previous.$amount) || 1;
      var moved = Math.round(Math.abs(current.$amount - was) / was * 100);
      if (moved <= $percent) return;
      current.$check_state = '$queried';
      current.$jump = Math.min(moved, 100);
examples:
  - why: From 200 down to 150 is a move of 25%, which is over 20.
    rows:
      record: { r1: { amount: 200, check_state: unchecked, jump: 0 } }
    action: { update: r1, values: { amount: 150 } }
    expect:
      updated: { r1: { amount: 150, check_state: queried, jump: 25 } }
