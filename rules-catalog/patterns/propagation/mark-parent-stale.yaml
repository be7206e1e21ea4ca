format: 1
title: Any change of a child's quantity marks its parent as stale, through the dot-walk itself
family: propagation
tables:
  parent:
    fields:
      stale: flag
      recheck_days: quantity
  child:
    fields:
      parent_ref: reference parent
      quantity: quantity
parameters:
  days: [2, 5, 9]
triggers: [update quantity]
effects: [update stale to true, update recheck_days]
rules:
  - name: Mark the $parent $stale
    table: child
    when: after
    on: [update]
    filter: $quantityVALCHANGES^$parent_refISNOTEMPTY
    script: |
      var owner = new GlideRecord(current.$parent_ref.getReferenceTable());
      owner.get(current.$parent_ref.sys_id);
      owner.$stale.setValue(true);
      owner.$recheck_days.setValue($days);
      owner.update();
examples:
  - why: The script finds the parent's table from the dictionary, and sets both fields.
    rows:
      parent: { p1: { stale: false, recheck_days: 0 } }
      child: { c1: { parent_ref: p1, quantity: 1 } }
    action: { update: c1, values: { quantity: 2 } }
    expect:
      updated: { c1: { quantity: 2 }, p1: { stale: true, recheck_days: 2 } }
