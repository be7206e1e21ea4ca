format: 1
title: A query rule hides locked children from the rule that withdraws them
family: propagation
tables:
  parent:
    fields:
      withdrawn: flag
  child:
    fields:
      parent_ref: reference parent
      sealed: { kind: flag, start: [false, false, false, true] }
      offer_state: state offered pulled
triggers: [update withdrawn to true]
effects: [update offer_state to pulled]
rules:
  - name: Hide a $sealed $child
    table: child
    when: before
    on: [query]
    condition: gs.getUserName() != 'desk.supervisor'
    script: current.addQuery('$sealed', false);
  - name: Pull each $child
    table: parent
    when: after
    on: [update]
    filter: $withdrawnCHANGESTOtrue
    script: |
      var gr = new GlideRecord('$child');
      gr.addQuery('$parent_ref', current.sys_id);
      gr.query();
      while (gr.next()) {
        gr.$offer_state = '$pulled';
        gr.update();
      }
examples:
  - why: The query rule narrows the script's query, which therefore never finds c2.
    rows:
      parent: { p1: { withdrawn: false } }
      child: { c1: { parent_ref: p1, sealed: false, offer_state: offered }, c2: { parent_ref: p1, sealed: true, offer_state: offered } }
    action: { update: p1, values: { withdrawn: true } }
    expect:
      updated: { p1: { withdrawn: true }, c1: { offer_state: pulled } }
