format: 1
title: Two tied script actions give the children different treatment
family: race
tables:
  parent:
    fields:
      recounted: flag
  child:
    fields:
      parent_ref: reference parent
      count_state: state uncounted kept written_down
parameters:
  limit: [1, 2]
triggers: [update recounted to true]
effects: [update count_state]
rules:
  - name: Announce the recount
    table: parent
    when: after
    on: [update]
    filter: $recountedCHANGESTOtrue
    script: gs.eventQueue('$parent.recount', current, '', '');
script_actions:
  - name: Keep every $child
    event: $parent.recount
    script: |
      var keptRows = new GlideRecord('$child');
      keptRows.addQuery('$parent_ref', current.sys_id);
      keptRows.setValue('$count_state', '$kept');
      keptRows.updateMultiple();
  - name: Write down an uncounted $child
    event: $parent.recount
    script: |
      var lostRows = new GlideRecord('$child');
      lostRows.addQuery('$parent_ref', current.sys_id);
      lostRows.orderBy('u_name');
      lostRows.setLimit($limit + 1);
      lostRows.query();
      while (lostRows.next()) { lostRows.$count_state = '$written_down'; lostRows.update(); }
examples:
  - why: Both actions reach the one child, and the later one decides.
    rows:
      parent: { p1: { recounted: false } }
      child: { c1: { parent_ref: p1, count_state: uncounted } }
    action: { update: p1, values: { recounted: true } }
    expect:
      - updated: { p1: { recounted: true }, c1: { count_state: written_down } }
      - updated: { p1: { recounted: true }, c1: { count_state: kept } }
