format: 1
title: A new child takes its parent's category unless it brings its own
family: default
tables:
  parent:
    fields:
      category: category usual other
  child:
    fields:
      parent_ref: reference parent
      child_category: category
      inherited_choice: flag
triggers: [insert child]
effects: [update child_category, update inherited_choice to true]
rules:
  - name: Inherit the $parent $category
    table: child
    when: before
    on: [insert]
    script: |
      if (!current.$child_category && current.$parent_ref) {
        current.$child_category = current.$parent_ref.$category;
        current.$inherited_choice = true;
      }
examples:
  - why: The child names no category, so it gets the parent's and is marked as having done so.
    rows:
      parent: { p1: { category: other } }
    action: { insert: child, values: { parent_ref: p1 } }
    expect:
      inserted: { child: [{ parent_ref: p1, child_category: other, inherited_choice: true }] }
