format: 1
title: Indexing a parent raises each child's amount by a percentage
family: propagation
tables:
  parent:
    fields:
      indexed: flag
  child:
    fields:
      parent_ref: reference parent
      rent: { kind: amount, start: [50, 100, 150, 200] }
parameters:
  percent: [10, 20, 50]
triggers: [update indexed to true]
effects: [update rent]
rules:
  - name: Index each $child
    table: parent
    when: after
    on: [update]
    filter: $indexedCHANGESTOtrue
    script: |
      var gr = new GlideRecord('$child');
      gr.addQuery('$parent_ref', current.sys_id);
      gr.query();
      while (gr.next()) {
        gr.$rent = Math.round(gr.$rent * (100 + $percent) / 100);
        gr.update();
      }
examples:
  - why: A tenth more than 150 is 165.
    rows:
      parent: { p1: { indexed: false } }
      child: { c1: { parent_ref: p1, rent: 150 } }
    action: { update: p1, values: { indexed: true } }
    expect:
      updated: { p1: { indexed: true }, c1: { rent: 165 } }
