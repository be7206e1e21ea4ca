format: 1
title: A parent's start expedites the children that are large or urgent
family: propagation
tables:
  parent:
    fields:
      state: state planned started
  child:
    fields:
      parent_ref: reference parent
      quantity: quantity
      urgent: flag
      expedited: flag
parameters:
  limit: [10, 6, 14]
triggers: [update state to started]
effects: [update expedited to true]
rules:
  - name: Expedite $child records
    table: parent
    when: async
    on: [update]
    filter: $stateCHANGESTO$started
    script: |
      var gr = new GlideRecord('$child');
      gr.addQuery('$parent_ref', current.sys_id);
      gr.addQuery('$quantity', '>=', $limit).addOrCondition('$urgent', true);
      gr.query();
      while (gr.next()) {
        gr.$expedited = true;
        gr.update();
      }
examples:
  - why: c1 is large, c2 is urgent, and c3 is neither.
    rows:
      parent: { p1: { state: planned } }
      child:
        c1: { parent_ref: p1, quantity: 10, urgent: false, expedited: false }
        c2: { parent_ref: p1, quantity: 2, urgent: true, expedited: false }
        c3: { parent_ref: p1, quantity: 9, urgent: false, expedited: false }
    action: { update: p1, values: { state: started } }
    expect:
      updated: { p1: { state: started }, c1: { expedited: true }, c2: { expedited: true } }
