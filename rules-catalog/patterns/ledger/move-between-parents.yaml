format: 1
title: Moving a child to another parent moves its quantity with it
family: ledger
tables:
  parent:
    fields:
      carried: { kind: quantity, start: [20, 30, 40] }
  child:
    fields:
      parent_ref: reference parent
      quantity: quantity
triggers: [update parent_ref]
effects: [update carried]
rules:
  - name: Move the $quantity
    table: child
    when: after
    on: [update]
    filter: $parent_refVALCHANGES
    script: |
      function adjust(id, by) {
        var gr = new GlideRecord('$parent');
        if (!id || !gr.get(id)) return;
        gr.$carried += by;
        gr.update();
      }
      adjust(previous.$parent_ref, -current.$quantity);
      adjust(current.$parent_ref, +current.$quantity);
examples:
  - why: 4 leave the old parent and join the new one.
    rows:
      parent: { p1: { carried: 20 }, p2: { carried: 30 } }
      child: { c1: { parent_ref: p1, quantity: 4 } }
    action: { update: c1, values: { parent_ref: p2 } }
    expect:
      updated: { c1: { parent_ref: p2 }, p1: { carried: 16 }, p2: { carried: 34 } }
