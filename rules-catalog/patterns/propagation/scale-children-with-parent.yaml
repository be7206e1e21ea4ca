format: 1
title: A parent's quantity multiplies into what each child requires
family: propagation
tables:
  parent:
    fields:
      quantity: quantity
  child:
    fields:
      parent_ref: reference parent
      per_unit: { kind: quantity, start: [1, 1, 2] }
      required: quantity
parameters:
  spare: [0, 1, 3]
triggers: [update quantity]
effects: [update required]
rules:
  - name: Scale each $child
    table: parent
    when: after
    on: [update]
    filter: $quantityVALCHANGES
    script: |
      var gr = new GlideRecord('$child');
      gr.addQuery('$parent_ref', current.sys_id);
      gr.query();
      while (gr.next()) {
        gr.$required = gr.$per_unit * current.$quantity + $spare;
        gr.update();
      }
examples:
  - why: 2 for each of 5 is 10.
    rows:
      parent: { p1: { quantity: 1 } }
      child: { c1: { parent_ref: p1, per_unit: 2, required: 2 } }
    action: { update: p1, values: { quantity: 5 } }
    expect:
      updated: { p1: { quantity: 5 }, c1: { required: 10 } }
