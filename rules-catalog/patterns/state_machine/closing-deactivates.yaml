format: 1
title: Leaving the open state clears the live flag and stamps the time
family: state_machine
tables:
  record:
    fields:
      state: state open closed abandoned
      live: flag
      ended_time: time
triggers: [update state to closed, update state to abandoned]
effects: [update live to false, update ended_time]
rules:
  - name: End the $record
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESFROM$open^$stateIN$closed,$abandoned
    set: $live=false^$ended_time=javascript:gs.nowNoTZ()
examples:
  - why: The state leaves open for one of the two listed, and the template's script reads the clock.
    rows:
      record: { r1: { state: open, live: true } }
    action: { update: r1, values: { state: abandoned } }
    expect:
      updated: { r1: { state: abandoned, live: false, ended_time: '2026-03-02 09:00:00' } }
