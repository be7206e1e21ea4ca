format: 1
title: A parent may refuse the charge that a child passes up, and the child records the answer
family: validation
tables:
  parent:
    fields:
      spent: amount
  child:
    fields:
      parent_ref: reference parent
      charged: flag
      amount: amount
      charge_state: state unsent accepted bounced
parameters:
  budget: [200, 140, 260]
triggers: [update charged to true]
effects: [update spent, update charge_state to accepted, update charge_state]
rules:
  - name: Charge the $parent
    table: child
    when: before
    on: [update]
    filter: $chargedCHANGESTOtrue^$parent_refISNOTEMPTY
    script: |
      var owner = current.$parent_ref.getRefRecord();
      owner.$spent += Number(current.$amount);
      current.$charge_state = owner.update() ? '$accepted' : '$bounced';
  - name: Keep the $parent within budget
    table: parent
    when: before
    on: [update]
    filter: $spentVALCHANGES^$spent>$budget
    abort: true
examples:
  - why: 50 and 100 stay within 200.
    rows:
      parent: { p1: { spent: 50 } }
      child: { c1: { parent_ref: p1, charged: false, amount: 100, charge_state: unsent } }
    action: { update: c1, values: { charged: true } }
    expect:
      updated: { c1: { charged: true, charge_state: accepted }, p1: { spent: 150 } }
  - why: 250 is over the budget, so the nested update returns null. The child's own write goes on.
    rows:
      parent: { p1: { spent: 150 } }
      child: { c1: { parent_ref: p1, charged: false, amount: 100, charge_state: unsent } }
    action: { update: c1, values: { charged: true } }
    expect:
      updated: { c1: { charged: true, charge_state: bounced } }
