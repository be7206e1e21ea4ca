format: 1
title: The first child to start also starts its parent
family: state_machine
tables:
  parent:
    fields:
      parent_state: state idle under_way
      started_time: time
  child:
    fields:
      parent_ref: reference parent
      state: state ready begun
triggers: [update state to begun]
effects: [update parent_state to under_way, update started_time]
rules:
  - name: Start the $parent
    table: child
    when: after
    on: [update]
    filter: $stateCHANGESTO$begun^$parent_ref.$parent_state=$idle
    script: |
      var owner = current.$parent_ref.getRefRecord();
      owner.$parent_state = '$under_way';
      owner.$started_time = new GlideDateTime();
      owner.update();
examples:
  - why: The dot-walked filter finds the parent idle.
    rows:
      parent: { p1: { parent_state: idle } }
      child: { c1: { parent_ref: p1, state: ready } }
    action: { update: c1, values: { state: begun } }
    expect:
      updated: { c1: { state: begun }, p1: { parent_state: under_way, started_time: '2026-03-02 09:00:00' } }
