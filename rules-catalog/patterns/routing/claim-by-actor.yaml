format: 1
title: Whoever starts a record becomes its handler
family: routing
tables:
  record:
    fields:
      state: state waiting picked_up
      handler: text
      claimed: flag
triggers: [update state to picked_up]
effects: [update handler, update claimed to true]
rules:
  - name: Claim the $record
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$picked_up^$handlerISEMPTY
    script: |
      current.$handler = gs.getUser().getName();
      current.$claimed = true;
examples:
  - why: Nobody had it, and the field agent makes the write.
    user: field.agent
    rows:
      record: { r1: { state: waiting, claimed: false } }
    action: { update: r1, values: { state: picked_up } }
    expect:
      updated: { r1: { state: picked_up, handler: field.agent, claimed: true } }
