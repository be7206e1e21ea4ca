format: 1
title: Deleting a line gives its quantity back to the item
family: delete
tables:
  item:
    like: item
    fields:
      on_hand: quantity
      restocked: flag
  line:
    like: line
    fields:
      item_ref: reference item
      quantity: quantity
parameters:
  loss: [0, 1]
triggers: [delete line]
effects: [update on_hand, update restocked to true]
rules:
  - name: Give back to the $item
    table: line
    when: before
    on: [delete]
    condition: '!current.$item_ref.nil()'
    script: |
      var stock = current.$item_ref.getRefRecord();
      stock.$on_hand += current.$quantity - $loss;
      stock.$restocked = true;
      stock.update();
examples:
  - why: 4 come back to the 2 that are there.
    rows:
      item: { i1: { on_hand: 2, restocked: false } }
      line: { l1: { item_ref: i1, quantity: 4 } }
    action: { delete: l1 }
    expect:
      deleted: [l1]
      updated: { i1: { on_hand: 6, restocked: true } }
