format: 1
title: An amount earns its parent points, and every so many points become a voucher
family: ledger
tables:
  parent:
    fields:
      points: quantity
      vouchers: quantity
  child:
    fields:
      parent_ref: reference parent
      state: state unpaid paid
      amount: amount
parameters:
  price: [7, 5, 12]
triggers: [update state to paid]
effects: [update points, update vouchers]
rules:
  - name: Earn $points
    table: child
    when: after
    on: [update]
    filter: $stateCHANGESTO$paid^$parent_refISNOTEMPTY
    script: |
      var owner = current.$parent_ref.getRefRecord();
      var earned = Number(owner.$points) + Math.floor(current.$amount / 10);
      owner.$vouchers += Math.floor(earned / $price);
      owner.$points = earned % $price;
      owner.update();
examples:
  - why: 3 points and 12 earned make 15, which is two vouchers of 7 and 1 over.
    rows:
      parent: { p1: { points: 3, vouchers: 1 } }
      child: { c1: { parent_ref: p1, state: unpaid, amount: 120 } }
    action: { update: c1, values: { state: paid } }
    expect:
      updated: { c1: { state: paid }, p1: { points: 1, vouchers: 3 } }
