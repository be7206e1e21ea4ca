format: 1
title: Postponing a parent moves each child's date
family: date
tables:
  parent:
    fields:
      state: state on_time postponed
  child:
    fields:
      parent_ref: reference parent
      planned_date: date
      slipped: flag
parameters:
  weeks: [1, 2, 4]
triggers: [update state to postponed]
effects: [update planned_date, update slipped to true]
rules:
  - name: Postpone each $child
    table: parent
    when: after
    on: [update]
    filter: $stateCHANGESTO$postponed
    script: |
      var gr = new GlideRecord('$child');
      gr.addQuery('$parent_ref', current.sys_id);
      gr.query();
      while (gr.next()) {
        var day = new GlideDateTime(gr.getValue('$planned_date') || gs.nowNoTZ());
        day.addWeeksUTC($weeks);
        gr.$planned_date = day.getDate();
        gr.$slipped = true;
        gr.update();
      }
examples:
  - why: A week after 26 February is 5 March.
    rows:
      parent: { p1: { state: on_time } }
      child: { c1: { parent_ref: p1, planned_date: '2026-02-26', slipped: false } }
    action: { update: p1, values: { state: postponed } }
    expect:
      updated: { p1: { state: postponed }, c1: { planned_date: '2026-03-05', slipped: true } }
