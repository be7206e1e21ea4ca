format: 1
title: An after rule saves the record a second time, which a before rule then sees
family: state_machine
tables:
  record:
    fields:
      state: state open shipped
      billed: flag
      billing_runs: quantity
parameters:
  step: [1, 2]
triggers: [update state to shipped]
effects: [update billed to true, update billing_runs]
rules:
  - name: Bill once shipped
    table: record
    when: after
    on: [update]
    filter: $stateCHANGESTO$shipped^$billed=false
    script: |
      current.$billed = true;
      current.update();
  - name: Count $billing_runs
    table: record
    when: before
    on: [update]
    filter: $billedCHANGESTOtrue
    script: current.$billing_runs += $step;
examples:
  - why: Only the nested update has the flag changing, so the before rule counts once.
    rows:
      record: { r1: { state: open, billed: false, billing_runs: 0 } }
    action: { update: r1, values: { state: shipped } }
    expect:
      updated: { r1: { state: shipped, billed: true, billing_runs: 1 } }
