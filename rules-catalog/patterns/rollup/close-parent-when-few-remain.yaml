format: 1
title: A parent moves on when few enough of its children are left open
family: rollup
tables:
  parent:
    fields:
      parent_state: state working wrapping_up
  child:
    fields:
      parent_ref: reference parent
      state: state open done
parameters:
  remaining: [1, 2, 3]
triggers: [update state to done]
effects: [update parent_state to wrapping_up]
rules:
  - name: Wrap up the $parent
    table: child
    when: after
    on: [update]
    condition: current.$state.changesTo('$done') && !current.$parent_ref.nil()
    script: |
      var left = new GlideAggregate('$child');
      left.addQuery('$parent_ref', current.$parent_ref);
      left.addQuery('$state', '!=', '$done');
      left.addAggregate('COUNT');
      left.query();
      if (left.next() && parseInt(left.getAggregate('COUNT'), 10) > $remaining) return;
      var owner = current.$parent_ref.getRefRecord();
      owner.$parent_state = '$wrapping_up';
      owner.update();
examples:
  - why: Only c2 is left, and one is few enough.
    rows:
      parent: { p1: { parent_state: working } }
      child: { c1: { parent_ref: p1, state: open }, c2: { parent_ref: p1, state: open } }
    action: { update: c1, values: { state: done } }
    expect:
      updated: { c1: { state: done }, p1: { parent_state: wrapping_up } }
