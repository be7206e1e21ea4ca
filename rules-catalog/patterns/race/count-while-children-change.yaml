format: 1
title: One tied rule closes the children while the other counts the open ones
family: race
tables:
  parent:
    fields:
      winding_down: flag
  child:
    fields:
      parent_ref: reference parent
      child_state: state live stopped
  tally:
    like: entry
    fields:
      tally_of: reference parent
      still_live: quantity
      all_stopped: text
triggers: [update winding_down to true]
effects: [update child_state to stopped, insert tally]
rules:
  - name: Stop each $child
    table: parent
    when: after
    on: [update]
    filter: $winding_downCHANGESTOtrue
    script: |
      var gr = new GlideRecord('$child');
      gr.addQuery('$parent_ref', current.sys_id);
      gr.setValue('$child_state', '$stopped');
      gr.updateMultiple();
  - name: Take a $tally
    table: parent
    when: after
    on: [update]
    filter: $winding_downCHANGESTOtrue
    script: |
      var gr = new GlideRecord('$child'), row = new GlideRecord('$tally');
      gr.addEncodedQuery('$child_state=$live^$parent_ref=' + current.sys_id);
      gr.query();
      row.$tally_of = current.sys_id;
      row.$still_live = gr.getRowCount();
      row.$all_stopped = gr.hasNext() ? 'not yet' : 'confirmed';
      row.insert();
examples:
  - why: The tally finds one live child before they are stopped, and none after.
    rows:
      parent: { p1: { winding_down: false } }
      child: { c1: { parent_ref: p1, child_state: live } }
    action: { update: p1, values: { winding_down: true } }
    expect:
      - updated: { p1: { winding_down: true }, c1: { child_state: stopped } }
        inserted: { tally: [{ tally_of: p1, still_live: 0, all_stopped: confirmed }] }
      - updated: { p1: { winding_down: true }, c1: { child_state: stopped } }
        inserted: { tally: [{ tally_of: p1, still_live: 1, all_stopped: not yet }] }
