format: 1
title: A child that passes its parent's limit puts the parent on watch and records the overrun
family: threshold
tables:
  parent:
    fields:
      ceiling: { kind: amount, start: [20, 40, 60] }
      watch_state: state normal watched
      overrun: amount
  child:
    fields:
      parent_ref: reference parent
      amount: amount
parameters:
  grace: [0, 20, 50]
triggers: [update amount]
effects: [update watch_state to watched, update overrun]
rules:
  - name: Watch an overrun $parent
    table: child
    when: after
    on: [update]
    condition: current.$amount.changes() && current.$amount - current.$parent_ref.$ceiling > $grace
    script: |
      var owner = new GlideRecord('$parent');
      if (!owner.get(current.$parent_ref)) return;
      owner.$watch_state = '$watched';
      owner.$overrun = current.$amount - owner.$ceiling;
      owner.update();
examples:
  - why: 100 is 40 over the ceiling of 60.
    rows:
      parent: { p1: { ceiling: 60, watch_state: normal, overrun: 0 } }
      child: { c1: { parent_ref: p1, amount: 50 } }
    action: { update: c1, values: { amount: 100 } }
    expect:
      updated: { c1: { amount: 100 }, p1: { watch_state: watched, overrun: 40 } }
