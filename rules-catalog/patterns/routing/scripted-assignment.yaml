format: 1
title: An assignment rule's script picks the group by amount, and a rule after the engines sees it
family: routing
tables:
  ticket:
    extends: task
    fields:
      amount: amount
      assignment_group: group seniors juniors
      senior_case: flag
parameters:
  limit: [100, 60, 180]
triggers: [update amount, insert ticket]
effects: [update assignment_group, update senior_case to true]
assignments:
  - name: Route the $ticket by $amount
    table: ticket
    filter: $amountVALCHANGES
    script: "current.assignment_group = current.$amount >= $limit ? '$seniors' : '$juniors';"
rules:
  - name: Mark a $senior_case
    table: ticket
    when: before
    on: [insert, update]
    order: 1000
    filter: assignment_groupCHANGESTO$seniors
    set: $senior_case=true
examples:
  - why: 100 reaches the limit. Order 1000 comes after the engines, so the rule sees the group.
    rows:
      ticket: { t1: { amount: 20, senior_case: false } }
    action: { update: t1, values: { amount: 100 } }
    expect:
      updated: { t1: { amount: 100, assignment_group: seniors, senior_case: true } }
