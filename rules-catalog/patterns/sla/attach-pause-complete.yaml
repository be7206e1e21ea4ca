format: 1
title: An SLA starts with the work, pauses while it waits and completes with it
family: sla
tables:
  ticket:
    extends: task
    fields:
      state: state queued working waiting resolved
triggers: [update state to working, update state]
effects: [insert task_sla]
slas:
  - name: $ticket resolution
    table: ticket
    hours: 8
    start: $stateIN$working,$waiting,$resolved
    pause: $state=$waiting
    stop: $state=$resolved
examples:
  - why: The start condition now holds and the stop condition does not, so the SLA attaches.
    rows:
      ticket: { t1: { state: queued } }
    action: { update: t1, values: { state: working } }
    expect:
      updated: { t1: { state: working } }
      inserted: { task_sla: [{ task: t1, sla: sla1, stage: in_progress, active: true }] }
  - why: The start condition still holds, so the running SLA is paused and not cancelled.
    rows:
      ticket: { t1: { state: working } }
      task_sla: { s1: { task: t1, sla: sla1, stage: in_progress, active: true } }
    action: { update: t1, values: { state: waiting } }
    expect:
      updated: { t1: { state: waiting }, s1: { stage: paused } }
