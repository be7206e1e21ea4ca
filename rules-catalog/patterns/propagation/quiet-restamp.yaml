format: 1
title: A parent's amount is stamped on its children without running their rules
family: propagation
tables:
  parent:
    fields:
      amount: amount
      restamps: quantity
  child:
    fields:
      parent_ref: reference parent
      copied_amount: amount
      disputed: flag
triggers: [update amount]
effects: [update restamps]
rules:
  - name: Restamp each $child quietly
    table: parent
    when: before
    on: [update]
    filter: $amountVALCHANGES
    script: |
      var gr = new GlideRecord('$child');
      gr.addQuery('$parent_ref', current.sys_id);
      gr.setWorkflow(false);
      gr.query();
      while (gr.next()) {
        gr.$copied_amount = current.$amount;
        gr.update();
        current.$restamps += 1;
      }
  - name: Dispute an edited $copied_amount
    table: child
    when: before
    on: [update]
    filter: $copied_amountVALCHANGES
    set: $disputed=true
examples:
  - why: The child is written with its rules off, so it is not disputed. The parent counts one child.
    rows:
      parent: { p1: { amount: 20, restamps: 0 } }
      child: { c1: { parent_ref: p1, copied_amount: 20, disputed: false } }
    action: { update: p1, values: { amount: 50 } }
    expect:
      updated: { p1: { amount: 50, restamps: 1 }, c1: { copied_amount: 50 } }
