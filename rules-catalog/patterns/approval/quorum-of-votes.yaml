format: 1
title: A parent is carried when enough of its children have voted for it
family: approval
tables:
  parent:
    fields:
      votes: quantity
      carried: flag
  vote:
    fields:
      parent_ref: reference parent
      in_favour: flag
parameters:
  quorum: [2, 1, 3]
triggers: [update in_favour to true]
effects: [update votes, update carried to true]
rules:
  - name: Count the votes
    table: vote
    when: after
    on: [update]
    filter: $in_favourCHANGESTOtrue^$parent_refISNOTEMPTY
    script: |
      var yes = new GlideAggregate('$vote');
      yes.addEncodedQuery('$in_favour=true^$parent_ref=' + current.$parent_ref);
      yes.addAggregate('COUNT');
      yes.query();
      var owner = current.$parent_ref.getRefRecord();
      owner.$votes = yes.next() ? yes.getAggregate('COUNT') : 0;
      if (owner.$votes >= $quorum) owner.$carried = true;
      owner.update();
examples:
  - why: This is the second vote in favour, and two are the quorum.
    rows:
      parent: { p1: { votes: 1, carried: false } }
      vote: { v1: { parent_ref: p1, in_favour: false }, v2: { parent_ref: p1, in_favour: true } }
    action: { update: v1, values: { in_favour: true } }
    expect:
      updated: { v1: { in_favour: true }, p1: { votes: 2, carried: true } }
