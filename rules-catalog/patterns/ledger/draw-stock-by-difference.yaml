format: 1
title: Changing a line's quantity draws the difference from stock
family: ledger
tables:
  stock:
    like: item
    fields:
      on_hand: { kind: quantity, start: [40, 60, 80] }
  line:
    fields:
      stock_ref: reference stock
      quantity: quantity
parameters:
  pack: [1, 2]
triggers: [update quantity]
effects: [update on_hand]
rules:
  - name: Draw $quantity from the $stock
    table: line
    when: after
    on: [update]
    filter: $quantityVALCHANGES
    script: |
      var stock = new GlideRecord('$stock');
      if (!current.$stock_ref || !stock.get(current.$stock_ref)) return;
      stock.$on_hand -= (current.$quantity - previous.$quantity) * $pack;
      stock.update();
examples:
  - why: The line takes 5 more than before, so 40 falls to 35.
    rows:
      stock: { s1: { on_hand: 40 } }
      line: { l1: { stock_ref: s1, quantity: 3 } }
    action: { update: l1, values: { quantity: 8 } }
    expect:
      updated: { l1: { quantity: 8 }, s1: { on_hand: 35 } }
