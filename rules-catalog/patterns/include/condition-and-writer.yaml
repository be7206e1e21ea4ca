format: 1
title: An include both decides whether a rule runs and makes its write
family: include
tables:
  parent:
    fields:
      tier: state standard preferred
      promotions: quantity
  child:
    fields:
      parent_ref: reference parent
      praised: flag
      amount: amount
parameters:
  least: [60, 30, 130]
triggers: [update praised to true]
effects: [update tier to preferred, update promotions]
includes:
  - name: Standing
    script: |
      var Standing = Class.create();
      Standing.prototype = {
        initialize: function (gr) { this.gr = gr; },
        earned: function () { return this.gr.$praised.changesTo(true) && this.gr.$amount >= $least && !this.gr.$parent_ref.nil(); },
        promote: function () {
          var owner = this.gr.$parent_ref.getRefRecord();
          owner.$tier = '$preferred';
          owner.$promotions += 1;
          owner.update();
        }
      };
rules:
  - name: Promote the $parent
    table: child
    when: after
    on: [update]
    condition: new Standing(current).earned()
    script: new Standing(current).promote();
examples:
  - why: The flag goes on, and 60 is enough.
    rows:
      parent: { p1: { tier: standard, promotions: 0 } }
      child: { c1: { parent_ref: p1, praised: false, amount: 60 } }
    action: { update: c1, values: { praised: true } }
    expect:
      updated: { c1: { praised: true }, p1: { tier: preferred, promotions: 1 } }
