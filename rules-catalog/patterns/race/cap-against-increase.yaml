format: 1
title: One tied rule adds to a parent's amount and the other caps it, noting what it cut
family: race
tables:
  parent:
    fields:
      exposure: { kind: amount, start: [90, 100] }
      trimmed: amount
  child:
    fields:
      parent_ref: reference parent
      amount: amount
parameters:
  cap: [60, 40, 80]
triggers: [update amount]
effects: [update exposure, update trimmed]
rules:
  - name: Add to the $exposure
    table: child
    when: async
    on: [update]
    filter: $amountVALCHANGES^$parent_refISNOTEMPTY
    script: |
      var owner = current.$parent_ref.getRefRecord();
      owner.$exposure += Number(current.$amount);
      owner.update();
  - name: Cap the $exposure
    table: child
    when: async
    on: [update]
    filter: $amountVALCHANGES^$parent_refISNOTEMPTY
    script: |
      var owner = current.$parent_ref.getRefRecord();
      owner.$trimmed = Math.max(0, owner.$exposure - $cap);
      owner.$exposure -= owner.$trimmed;
      owner.update();
examples:
  - why: Adding first gives 150, cut by 90 to 60. Capping first cuts 40, and then 50 is added.
    rows:
      parent: { p1: { exposure: 100, trimmed: 0 } }
      child: { c1: { parent_ref: p1, amount: 10 } }
    action: { update: c1, values: { amount: 50 } }
    expect:
      - updated: { c1: { amount: 50 }, p1: { exposure: 60, trimmed: 90 } }
      - updated: { c1: { amount: 50 }, p1: { exposure: 110, trimmed: 40 } }
