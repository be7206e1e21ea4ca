format: 1
title: A scripted default reads a system property, and a rule builds on it
family: default
tables:
  record:
    fields:
      deposit: { kind: amount, default: "javascript:gs.getProperty('desk.opening_deposit', '0')" }
      headroom: amount
parameters:
  opening: [50, 80, 120]
properties:
  desk.opening_deposit: $opening
triggers: [insert record]
effects: [update deposit, update headroom]
rules:
  - name: Open with headroom
    table: record
    when: before
    on: [insert]
    script: current.$headroom = current.$deposit * 3;
examples:
  - why: The property gives a deposit of 50, and the headroom is three times that.
    action: { insert: record }
    expect:
      inserted: { record: [{ deposit: 50, headroom: 150 }] }
