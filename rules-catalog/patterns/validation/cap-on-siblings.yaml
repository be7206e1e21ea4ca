format: 1
title: A parent takes no more than so many children
family: validation
tables:
  parent: {}
  child:
    fields:
      parent_ref: reference parent
parameters:
  most: [2, 3]
triggers: [insert child]
effects: [abort]
rules:
  - name: Limit $child records
    table: child
    when: before
    on: [insert]
    filter: $parent_refISNOTEMPTY
    script: |
      var agg = new GlideAggregate('$child');
      agg.addQuery('$parent_ref', current.$parent_ref);
      agg.addAggregate('COUNT');
      agg.query();
      if (agg.next() && agg.getAggregate('COUNT') >= $most) current.setAbortAction(true);
examples:
  - why: The parent has its two already.
    rows:
      parent: { p1: {} }
      child: { c1: { parent_ref: p1 }, c2: { parent_ref: p1 } }
    action: { insert: child, values: { parent_ref: p1 } }
    expect: { outcome: aborted }
