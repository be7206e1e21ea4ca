format: 1
title: An item's new price reaches only the lines that are not yet invoiced
family: propagation
tables:
  item:
    like: item
    fields:
      price: amount
  line:
    like: line
    fields:
      item_ref: reference item
      invoiced: { kind: flag, start: [false, false, true] }
      line_price: amount
parameters:
  uplift: [0, 10, 20]
triggers: [update price]
effects: [update line_price]
rules:
  - name: Reprice each open $line
    table: item
    when: after
    on: [update]
    condition: current.$price.changes()
    script: |
      var gr = new GlideRecord('$line');
      gr.addQuery('$item_ref', current.sys_id);
      gr.query();
      while (gr.next()) {
        if (gr.$invoiced) continue;
        gr.$line_price = Number(current.$price) + $uplift;
        gr.update();
      }
examples:
  - why: A false flag is falsy, so l1 is repriced. l2 is invoiced and is skipped.
    rows:
      item: { i1: { price: 20 } }
      line: { l1: { item_ref: i1, invoiced: false, line_price: 20 }, l2: { item_ref: i1, invoiced: true, line_price: 20 } }
    action: { update: i1, values: { price: 30 } }
    expect:
      updated: { i1: { price: 30 }, l1: { line_price: 30 } }
