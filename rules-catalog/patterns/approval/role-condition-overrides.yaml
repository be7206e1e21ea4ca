format: 1
title: A rule with a role condition overrides what the rule for everyone has set
family: approval
tables:
  record:
    fields:
      waiver_wanted: flag
      waiver_amount: amount
      signed_by: text
parameters:
  usual: [20, 40, 60]
triggers: [update waiver_wanted to true]
effects: [update waiver_amount, update signed_by]
rules:
  - name: Grant the usual waiver
    table: record
    when: before
    on: [update]
    filter: $waiver_wantedCHANGESTOtrue
    set: $waiver_amount=$usual^$signed_by=javascript:gs.getUserName()
  - name: Grant an approver's waiver
    table: record
    when: before
    on: [update]
    order: 200
    roles: approver_user
    filter: $waiver_wantedCHANGESTOtrue
    set: $waiver_amount=250
examples:
  - why: The supervisor passes the role condition, so the later rule's 250 replaces the 20.
    user: desk.supervisor
    rows:
      record: { r1: { waiver_wanted: false, waiver_amount: 0 } }
    action: { update: r1, values: { waiver_wanted: true } }
    expect:
      updated: { r1: { waiver_wanted: true, waiver_amount: 250, signed_by: desk.supervisor } }
