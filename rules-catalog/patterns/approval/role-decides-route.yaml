format: 1
title: An approver's own request is granted, and anyone else's goes to review
family: approval
tables:
  record:
    fields:
      asked: flag
      decision: state undecided in_review granted
      reviews_due: quantity
parameters:
  reviews: [2, 1, 3]
triggers: [update asked to true]
effects: [update decision to in_review, update decision, update reviews_due]
rules:
  - name: Route the request by role
    table: record
    when: before
    on: [update]
    filter: $askedCHANGESTOtrue
    script: |
      var trusted = gs.hasRole('approver_user');
      current.$decision = trusted ? '$granted' : '$in_review';
      current.$reviews_due = trusted ? 0 : $reviews;
examples:
  - why: The desk agent lacks the role.
    rows:
      record: { r1: { asked: false, decision: undecided, reviews_due: 0 } }
    action: { update: r1, values: { asked: true } }
    expect:
      updated: { r1: { asked: true, decision: in_review, reviews_due: 2 } }
  - why: The supervisor has it.
    user: desk.supervisor
    rows:
      record: { r1: { asked: false, decision: undecided, reviews_due: 0 } }
    action: { update: r1, values: { asked: true } }
    expect:
      updated: { r1: { asked: true, decision: granted } }
