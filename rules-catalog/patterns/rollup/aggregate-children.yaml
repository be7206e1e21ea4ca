format: 1
title: A parent holds the sum, or the largest, of its children's amounts
family: rollup
tables:
  parent:
    fields:
      overall_amount: amount
  child:
    fields:
      parent_ref: reference parent
      amount: amount
parameters:
  measure: [SUM, MAX]
triggers: [update amount]
effects: [update overall_amount]
rules:
  - name: Roll $amount up to the $parent
    table: child
    when: after
    on: [update]
    filter: $amountVALCHANGES^$parent_refISNOTEMPTY
    script: |
      var ga = new GlideAggregate('$child');
      ga.addQuery('$parent_ref', current.$parent_ref);
      ga.addAggregate('$measure', '$amount');
      ga.groupBy('$parent_ref');
      ga.query();
      var parent = current.$parent_ref.getRefRecord();
      parent.$overall_amount = ga.next() ? ga.getAggregate('$measure', '$amount') : 0;
      parent.update();
examples:
  - why: The rule runs after the write, so the sum is 70 + 30. The other parent's child does not count.
    rows:
      parent: { p1: { overall_amount: 50 }, p2: { overall_amount: 5 } }
      child:
        c1: { parent_ref: p1, amount: 20 }
        c2: { parent_ref: p1, amount: 30 }
        c3: { parent_ref: p2, amount: 5 }
    action: { update: c1, values: { amount: 70 } }
    expect:
      updated: { c1: { amount: 70 }, p1: { overall_amount: 100 } }
