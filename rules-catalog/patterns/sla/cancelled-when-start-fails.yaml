format: 1
title: An SLA runs while a flag is up, and is cancelled when it is lowered
family: sla
tables:
  ticket:
    extends: task
    fields:
      critical: flag
      state: state open fixed
parameters:
  hours: [4, 2, 12]
triggers: [update critical to true, update critical]
effects: [insert task_sla]
slas:
  - { name: $critical $ticket response, table: ticket, hours: $hours, start: $critical=true, stop: $state=$fixed }
examples:
  - why: The start condition becomes true.
    rows:
      ticket: { t1: { critical: false, state: open } }
    action: { update: t1, values: { critical: true } }
    expect:
      updated: { t1: { critical: true } }
      inserted: { task_sla: [{ task: t1, sla: sla1, stage: in_progress, active: true }] }
  - why: The start condition no longer holds, which cancels by default.
    rows:
      ticket: { t1: { critical: true, state: open } }
      task_sla: { s1: { task: t1, sla: sla1, stage: in_progress, active: true } }
    action: { update: t1, values: { critical: false } }
    expect:
      updated: { t1: { critical: false }, s1: { stage: cancelled, active: false } }
