format: 1
title: Deleting a parent deletes its children, and each deleted child is counted on a third record
family: delete
tables:
  parent: {}
  supply:
    fields:
      released: quantity
  child:
    fields:
      parent_ref: { kind: reference, to: parent, on_delete: cascade }
      supply_ref: reference supply
parameters:
  each: [1, 2]
triggers: [delete parent, delete child]
effects: [delete child, update released]
rules:
  - name: Release the $supply
    table: child
    when: after
    on: [delete]
    filter: $supply_refISNOTEMPTY
    script: |
      var supply = current.$supply_ref.getRefRecord();
      supply.setValue('$released', Number(supply.getValue('$released')) + $each);
      supply.update();
examples:
  - why: The reference cascades, and cascaded rows run their own delete rules, so the count rises once for each.
    rows:
      parent: { p1: {} }
      supply: { s1: { released: 0 } }
      child:
        c1: { parent_ref: p1, supply_ref: s1 }
        c2: { parent_ref: p1, supply_ref: s1 }
    action: { delete: p1 }
    expect:
      deleted: [p1, c1, c2]
      updated: { s1: { released: 2 } }
