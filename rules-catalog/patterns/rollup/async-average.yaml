format: 1
title: An async rule stores the average of the children on their parent
family: rollup
tables:
  parent:
    fields:
      mean_amount: amount
  child:
    fields:
      parent_ref: reference parent
      amount: amount
parameters:
  rounding: [round, ceil]
triggers: [update amount]
effects: [update mean_amount]
rules:
  - name: Average the $child $amount
    table: child
    when: async
    on: [update]
    filter: $amountVALCHANGES^$parent_refISNOTEMPTY
    script: |
      var agg = new GlideAggregate('$child');
      agg.addQuery('$parent_ref', current.$parent_ref);
      agg.addAggregate('AVG', '$amount');
      agg.setGroup(false);
      agg.query();
      var owner = current.$parent_ref.getRefRecord();
      if (agg.next()) owner.$mean_amount = Math.$rounding(agg.getAggregate('AVG', '$amount') / 10) * 10;
      owner.update();
examples:
  - why: 100 and 20 average 60, which is already a multiple of ten.
    rows:
      parent: { p1: { mean_amount: 30 } }
      child: { c1: { parent_ref: p1, amount: 40 }, c2: { parent_ref: p1, amount: 20 } }
    action: { update: c1, values: { amount: 100 } }
    expect:
      updated: { c1: { amount: 100 }, p1: { mean_amount: 60 } }
