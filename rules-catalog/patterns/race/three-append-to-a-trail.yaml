format: 1
title: Three tied rules each append to a text and set who was last
family: race
tables:
  record:
    fields:
      state: state open circulated
      trail: text
      last_desk: quantity
triggers: [update state to circulated]
effects: [update trail, update last_desk]
rules:
  - name: Circulate to desk A
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$circulated
    script: current.$trail += 'A'; current.$last_desk = 1;
  - name: Circulate to desk B
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$circulated
    script: current.$trail += 'B'; current.$last_desk = 2;
  - name: Circulate to desk C
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$circulated
    script: current.$trail += 'C'; current.$last_desk = 3;
examples:
  - why: Each of the six orders spells its own trail.
    rows:
      record: { r1: { state: open, last_desk: 0 } }
    action: { update: r1, values: { state: circulated } }
    expect:
      - updated: { r1: { state: circulated, trail: ABC, last_desk: 3 } }
      - updated: { r1: { state: circulated, trail: ACB, last_desk: 2 } }
      - updated: { r1: { state: circulated, trail: BAC, last_desk: 3 } }
      - updated: { r1: { state: circulated, trail: BCA, last_desk: 1 } }
      - updated: { r1: { state: circulated, trail: CAB, last_desk: 2 } }
      - updated: { r1: { state: circulated, trail: CBA, last_desk: 1 } }
