format: 1
title: A parent's next date is the earliest among its open children
family: rollup
tables:
  parent:
    fields:
      next_date: date
      replanned: quantity
  child:
    fields:
      parent_ref: reference parent
      state: state open done
      planned_date: date
triggers: [update state to done]
effects: [update next_date, update replanned]
rules:
  - name: Find the next $child date
    table: child
    when: after
    on: [update]
    filter: $stateCHANGESTO$done^$parent_refISNOTEMPTY
    script: |
      var next = new GlideRecord('$child');
      next.addQuery('$parent_ref', current.$parent_ref);
      next.addQuery('$state', '$open');
      next.addNotNullQuery('$planned_date');
      next.orderBy('$planned_date');
      next.query();
      var owner = current.$parent_ref.getRefRecord();
      owner.$next_date = next.next() ? next.$planned_date : 'NULL';
      owner.$replanned += 1;
      owner.update();
examples:
  - why: With c1 done, the earliest open date is c3's.
    rows:
      parent: { p1: { next_date: '2026-03-03', replanned: 0 } }
      child:
        c1: { parent_ref: p1, state: open, planned_date: '2026-03-03' }
        c2: { parent_ref: p1, state: open, planned_date: '2026-03-09' }
        c3: { parent_ref: p1, state: open, planned_date: '2026-03-05' }
    action: { update: c1, values: { state: done } }
    expect:
      updated: { c1: { state: done }, p1: { next_date: '2026-03-05', replanned: 1 } }
