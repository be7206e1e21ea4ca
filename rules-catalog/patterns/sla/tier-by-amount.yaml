format: 1
title: Two SLAs split by amount, so that crossing the line swaps one for the other
family: sla
tables:
  ticket:
    extends: task
    fields:
      amount: amount
      settled: { kind: flag, start: [false] }
parameters:
  line: [150, 100, 200]
triggers: [update amount]
effects: [insert task_sla]
slas:
  - { name: Small $ticket, table: ticket, hours: 24, start: $amount<$line, stop: $settled=true }
  - { name: Large $ticket, table: ticket, hours: 8, start: $amount>=$line, stop: $settled=true }
examples:
  - why: At 150 the small SLA's start fails and the large one's holds.
    rows:
      ticket: { t1: { amount: 40, settled: false } }
      task_sla: { s1: { task: t1, sla: sla1, stage: in_progress, active: true } }
    action: { update: t1, values: { amount: 150 } }
    expect:
      updated: { t1: { amount: 150 }, s1: { stage: cancelled, active: false } }
      inserted: { task_sla: [{ task: t1, sla: sla2, stage: in_progress, active: true }] }
