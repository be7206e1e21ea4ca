format: 1
title: A parent counts the children that are still open
family: rollup
tables:
  parent:
    fields:
      open_count: quantity
  child:
    fields:
      parent_ref: reference parent
      state: state open done
parameters:
  own: [0, 1]
triggers: [update state to done, insert child]
effects: [update open_count]
rules:
  - name: Count open $child records
    table: child
    when: after
    on: [insert, update]
    filter: $stateVALCHANGES
    script: |
      var open = new GlideRecord('$child');
      open.addEncodedQuery('$parent_ref=' + current.$parent_ref + '^$state=$open');
      open.query();
      var owner = new GlideRecord('$parent');
      if (owner.get(current.$parent_ref)) {
        owner.$open_count = open.getRowCount() + $own;
        owner.update();
      }
examples:
  - why: Of three children, one was done and one is now, which leaves one.
    rows:
      parent: { p1: { open_count: 2 } }
      child: { c1: { parent_ref: p1, state: open }, c2: { parent_ref: p1, state: open }, c3: { parent_ref: p1, state: done } }
    action: { update: c1, values: { state: done } }
    expect:
      updated: { c1: { state: done }, p1: { open_count: 1 } }
