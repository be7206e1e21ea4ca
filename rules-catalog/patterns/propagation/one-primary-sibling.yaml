format: 1
title: Choosing one child passes over its siblings
family: propagation
tables:
  parent: {}
  child:
    fields:
      parent_ref: reference parent
      chosen: { kind: flag, start: [false] }
      bid_state: state bidding passed_over
triggers: [update chosen to true]
effects: [update bid_state to passed_over]
rules:
  - name: Pass over the other $child records
    table: child
    when: after
    on: [update]
    filter: $chosenCHANGESTOtrue^$parent_refISNOTEMPTY
    script: |
      var other = new GlideRecord(current.getTableName());
      other.addQuery('$parent_ref', current.$parent_ref);
      other.addQuery('sys_id', '!=', current.sys_id);
      other.query();
      while (other.next()) {
        other.$bid_state = '$passed_over';
        other.update();
      }
examples:
  - why: c2 shares the parent, and c3 does not.
    rows:
      parent: { p1: {}, p2: {} }
      child:
        c1: { parent_ref: p1, chosen: false, bid_state: bidding }
        c2: { parent_ref: p1, chosen: false, bid_state: bidding }
        c3: { parent_ref: p2, chosen: false, bid_state: bidding }
    action: { update: c1, values: { chosen: true } }
    expect:
      updated: { c1: { chosen: true }, c2: { bid_state: passed_over } }
