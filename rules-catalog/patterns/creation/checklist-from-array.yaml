format: 1
title: Opening a parent creates a child for each entry of a list
family: creation
tables:
  parent:
    like: order
    fields:
      state: state proposed opened
  step:
    like: job
    fields:
      parent_ref: reference parent
      step_title: text
      hours: quantity
parameters:
  count: [2, 1, 3]
triggers: [update state to opened]
effects: [insert step]
rules:
  - name: Plan the $parent
    table: parent
    when: after
    on: [update]
    filter: $stateCHANGESTO$opened
    script: |
      [['Prepare', 2], ['Carry out', 6], ['Review', 1]].slice(0, $count).forEach(([title, effort]) => {
        const gr = new GlideRecord('$step');
        gr.initialize();
        gr.$parent_ref = current.sys_id;
        gr.$step_title = title;
        gr.$hours = effort;
        gr.insert();
      });
examples:
  - why: The first two entries each become a record.
    rows:
      parent: { p1: { state: proposed } }
    action: { update: p1, values: { state: opened } }
    expect:
      updated: { p1: { state: opened } }
      inserted: { step: [{ parent_ref: p1, step_title: Prepare, hours: 2 }, { parent_ref: p1, step_title: Carry out, hours: 6 }] }
