format: 1
title: Closing a parent cancels the children that are still waiting
family: propagation
tables:
  parent:
    fields:
      state: state open closed
  child:
    fields:
      parent_ref: reference parent
      work_state: state waiting done cancelled
triggers: [update state to closed]
effects: [update work_state to cancelled]
rules:
  - name: Cancel waiting $child records
    table: parent
    when: after
    on: [update]
    filter: $stateCHANGESTO$closed
    script: |
      var gr = new GlideRecord('$child');
      gr.addQuery('$parent_ref', current.sys_id);
      gr.addQuery('$work_state', '$waiting');
      gr.query();
      while (gr.next()) {
        gr.$work_state = '$cancelled';
        gr.update();
      }
examples:
  - why: Only c1 is both a child of p1 and waiting.
    rows:
      parent: { p1: { state: open }, p2: { state: open } }
      child:
        c1: { parent_ref: p1, work_state: waiting }
        c2: { parent_ref: p1, work_state: done }
        c3: { parent_ref: p2, work_state: waiting }
    action: { update: p1, values: { state: closed } }
    expect:
      updated: { p1: { state: closed }, c1: { work_state: cancelled } }
