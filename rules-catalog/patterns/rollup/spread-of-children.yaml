format: 1
title: A parent holds the distance between its largest and its smallest child
family: rollup
tables:
  parent:
    fields:
      spread: quantity
      uneven: flag
  child:
    fields:
      parent_ref: reference parent
      quantity: quantity
parameters:
  tolerance: [3, 6, 9]
triggers: [update quantity]
effects: [update spread, update uneven to true]
rules:
  - name: Measure the $quantity spread
    table: child
    when: after
    on: [update]
    filter: $quantityVALCHANGES^$parent_refISNOTEMPTY
    script: |
      const sizes = [];
      const gr = new GlideRecord('$child');
      gr.addQuery('$parent_ref', current.getValue('$parent_ref'));
      gr.query();
      while (gr.next()) sizes.push(Number(gr.getValue('$quantity')));
      const owner = current.$parent_ref.getRefRecord();
      owner.$spread = Math.max(...sizes) - Math.min(...sizes);
      owner.$uneven = owner.$spread > $tolerance;
      owner.update();
examples:
  - why: The children hold 12 and 4, which are 8 apart, and that is more than 3.
    rows:
      parent: { p1: { spread: 1, uneven: false } }
      child: { c1: { parent_ref: p1, quantity: 5 }, c2: { parent_ref: p1, quantity: 4 } }
    action: { update: c1, values: { quantity: 12 } }
    expect:
      updated: { c1: { quantity: 12 }, p1: { spread: 8, uneven: true } }
