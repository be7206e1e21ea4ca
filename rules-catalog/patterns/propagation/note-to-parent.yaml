format: 1
title: A child's failure is noted in its parent's journal, and reopens the parent
family: propagation
tables:
  parent:
    fields:
      notes: journal
      review_state: state settled reopened
  child:
    fields:
      parent_ref: reference parent
      state: state pending failed
parameters:
  wording: [Failure reported, Fault found, Check failed]
triggers: [update state to failed]
effects: [update notes, update review_state to reopened]
rules:
  - name: Tell the $parent of a failure
    table: child
    when: after
    on: [update]
    filter: $stateCHANGESTO$failed
    script: |
      var owner = new GlideRecord('$parent');
      if (owner.get(current.$parent_ref)) {
        owner.$notes = '$wording';
        owner.$review_state = '$reopened';
        owner.update();
      }
examples:
  - why: The assignment adds one journal entry to the parent.
    rows:
      parent: { p1: { review_state: settled } }
      child: { c1: { parent_ref: p1, state: pending } }
    action: { update: c1, values: { state: failed } }
    expect:
      updated: { c1: { state: failed }, p1: { notes: Failure reported, review_state: reopened } }
