# A working pattern to edit. The guide is docs/catalog.md in the cascade repository.
# Check it with `cascade catalog check --catalog DIR`, and use it with `cascade generate --catalog DIR --out OUT`.
format: 1
title: TITLE
family: threshold

# The roles that it needs. A world gives each a real name; write $name wherever that name belongs.
# Kinds: state, category, flag, quantity, amount, text, date, time, duration, journal, reference, user, group.
tables:
  parent:
    fields:
      needs_review: flag
  child:
    fields:
      parent_ref: reference parent
      quantity: quantity

# A world draws one value of each. Examples use the first.
parameters:
  limit: [10, 6, 13]

# What sets it off and what it does, so that worlds can chain it with other patterns.
triggers: [update quantity]
effects: [update needs_review to true]

rules:
  - name: TITLE
    table: child
    when: after
    on: [update]
    filter: $quantityVALCHANGES^$quantity>$limit
    script: |
      var parent = new GlideRecord('$parent');
      if (parent.get(current.getValue('$parent_ref'))) {
        parent.$needs_review = true;
        parent.update();
      }

# Work out the expected changes by reading the rule. List every one, the action's own too.
examples:
  - why: 12 is over the limit of 10, so the rule flags the parent.
    rows:
      parent: { p1: { needs_review: false } }
      child: { c1: { parent_ref: p1, quantity: 3 } }
    action: { update: c1, values: { quantity: 12 } }
    expect:
      updated:
        c1: { quantity: 12 }
        p1: { needs_review: true }
