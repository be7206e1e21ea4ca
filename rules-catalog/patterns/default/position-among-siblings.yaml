format: 1
title: A new child is numbered after the highest of its siblings
family: default
tables:
  parent: {}
  child:
    fields:
      parent_ref: reference parent
      position: quantity
parameters:
  stride: [1, 5, 10]
triggers: [insert child]
effects: [update position]
rules:
  - name: Number the $child
    table: child
    when: before
    on: [insert]
    script: |
      var last = new GlideRecord('$child');
      last.addQuery('$parent_ref', current.getValue('$parent_ref'));
      last.orderByDesc('$position');
      last.setLimit(1);
      last.query();
      current.$position = (last.next() ? Number(last.getValue('$position')) : 0) + $stride;
examples:
  - why: The highest position under p1 is 10, which sorts above 9 as a number. The other parent's 40 does not count.
    rows:
      parent: { p1: {}, p2: {} }
      child: { c1: { parent_ref: p1, position: 9 }, c2: { parent_ref: p1, position: 10 }, c3: { parent_ref: p2, position: 40 } }
    action: { insert: child, values: { parent_ref: p1 } }
    expect:
      inserted: { child: [{ parent_ref: p1, position: 11 }] }
