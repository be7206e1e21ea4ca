format: 1
title: Submitting makes one approval request for each level that the amount needs
family: approval
tables:
  record:
    fields:
      state: state draft submitted
      amount: amount
  request:
    like: entry
    fields:
      record_ref: reference record
      level: quantity
parameters:
  step: [150, 100, 200]
triggers: [update state to submitted]
effects: [insert request]
rules:
  - name: Request each level
    table: record
    when: after
    on: [update]
    filter: $stateCHANGESTO$submitted
    script: |
      var levels = Math.min(3, Math.ceil(current.$amount / $step));
      for (var i = 1; i <= levels; i++) {
        var ask = new GlideRecord('$request');
        ask.newRecord();
        ask.$record_ref = current.sys_id;
        ask.$level = i;
        ask.insert();
      }
examples:
  - why: 160 is just over one step of 150, so it needs two levels.
    rows:
      record: { r1: { state: draft, amount: 160 } }
    action: { update: r1, values: { state: submitted } }
    expect:
      updated: { r1: { state: submitted } }
      inserted: { request: [{ record_ref: r1, level: 1 }, { record_ref: r1, level: 2 }] }
