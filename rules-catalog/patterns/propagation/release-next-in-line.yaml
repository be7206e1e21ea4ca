format: 1
title: Finishing a child releases the waiting sibling with the lowest rank
family: propagation
tables:
  parent: {}
  child:
    fields:
      parent_ref: reference parent
      finished: { kind: flag, start: [false] }
      rank: quantity
      queue_state: state queued released
parameters:
  batch: [1, 2]
triggers: [update finished to true]
effects: [update queue_state to released]
rules:
  - name: Release the next $child
    table: child
    when: after
    on: [update]
    filter: $finishedCHANGESTOtrue
    script: |
      var next = new GlideRecord('$child');
      next.addEncodedQuery('$parent_ref=' + current.$parent_ref + '^$finished=false^$queue_state=$queued^ORDERBY$rank^ORDERBYu_name');
      next.setLimit($batch);
      next.query();
      while (next.next()) {
        next.$queue_state = '$released';
        next.update();
      }
examples:
  - why: Rank 9 comes before rank 10 as a number, and only one is released.
    rows:
      parent: { p1: {} }
      child:
        c1: { parent_ref: p1, finished: false, rank: 1, queue_state: released }
        c2: { parent_ref: p1, finished: false, rank: 10, queue_state: queued }
        c3: { parent_ref: p1, finished: false, rank: 9, queue_state: queued }
    action: { update: c1, values: { finished: true } }
    expect:
      updated: { c1: { finished: true }, c3: { queue_state: released } }
