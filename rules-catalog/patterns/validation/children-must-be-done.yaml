format: 1
title: A parent cannot be completed while too many children are unfinished
family: validation
tables:
  parent:
    like: order
    fields:
      state: state active completed
  child:
    like: job
    fields:
      parent_ref: reference parent
      ticked: { kind: flag, start: [false, false, true] }
parameters:
  allowed: [0, 1]
triggers: [update state to completed]
effects: [abort]
rules:
  - name: Finish each $child first
    table: parent
    when: before
    on: [update]
    filter: $stateCHANGESTO$completed
    script: |
      var gr = new GlideRecord('$child');
      gr.addQuery('$parent_ref', current.sys_id);
      gr.addQuery('$ticked', false);
      gr.query();
      if (gr.getRowCount() > $allowed) {
        gs.addErrorMessage(gs.getMessage('{0} still open', gr.getRowCount()));
        current.setAbortAction(true);
      }
examples:
  - why: One child is unfinished, and none may be.
    rows:
      parent: { p1: { state: active } }
      child: { c1: { parent_ref: p1, ticked: false } }
    action: { update: p1, values: { state: completed } }
    expect: { outcome: aborted }
