format: 1
title: One rejection turns down the parent and waives the reviews that are pending
family: approval
tables:
  parent:
    fields:
      verdict: state awaiting turned_down
  review:
    fields:
      parent_ref: reference parent
      state: state pending rejected
      waived: flag
triggers: [update state to rejected]
effects: [update verdict to turned_down, update waived to true]
rules:
  - name: Turn down the $parent
    table: review
    when: after
    on: [update]
    filter: $stateCHANGESTO$rejected^$parent_refISNOTEMPTY
    script: |
      var rest = new GlideRecord('$review');
      rest.addQuery('$parent_ref', current.$parent_ref);
      rest.addQuery('$state', '$pending');
      rest.setValue('$waived', true);
      rest.updateMultiple();
      var owner = current.$parent_ref.getRefRecord();
      owner.$verdict = '$turned_down';
      owner.update();
examples:
  - why: r1 is no longer pending when the query runs, so only r2 is waived.
    rows:
      parent: { p1: { verdict: awaiting } }
      review: { r1: { parent_ref: p1, state: pending, waived: false }, r2: { parent_ref: p1, state: pending, waived: false } }
    action: { update: r1, values: { state: rejected } }
    expect:
      updated: { r1: { state: rejected }, r2: { waived: true }, p1: { verdict: turned_down } }
