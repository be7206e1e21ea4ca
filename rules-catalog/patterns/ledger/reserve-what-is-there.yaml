format: 1
title: Confirming a line reserves what the item has, and back-orders the rest
family: ledger
tables:
  item:
    like: item
    fields:
      free_units: { kind: quantity, start: [5, 10, 15, 20] }
      reserved_units: quantity
  line:
    like: line
    fields:
      item_ref: reference item
      state: state tentative confirmed
      quantity: quantity
      short_units: quantity
parameters:
  buffer: [0, 2, 4]
triggers: [update state to confirmed]
effects: [update free_units, update reserved_units, update short_units]
rules:
  - name: Reserve for the $line
    table: line
    when: before
    on: [update]
    filter: $stateCHANGESTO$confirmed^$item_refISNOTEMPTY
    script: |
      var stock = current.$item_ref.getRefRecord();
      var taken = Math.max(0, Math.min(current.$quantity, stock.$free_units - $buffer));
      stock.$free_units -= taken;
      stock.$reserved_units += taken;
      stock.update();
      current.$short_units = current.$quantity - taken;
examples:
  - why: Only 5 of the 8 are there, so 3 are short.
    rows:
      item: { i1: { free_units: 5, reserved_units: 1 } }
      line: { l1: { item_ref: i1, state: tentative, quantity: 8, short_units: 0 } }
    action: { update: l1, values: { state: confirmed } }
    expect:
      updated: { l1: { state: confirmed, short_units: 3 }, i1: { free_units: 0, reserved_units: 6 } }
