format: 1
title: Delivery compares the clock with the due date, and charges for each whole day late
family: date
tables:
  record:
    fields:
      state: state travelling delivered
      due_date: { kind: date, start: [-1, -2, -4, -5, 3] }
      late: flag
      penalty: amount
parameters:
  daily: [10, 25, 40]
triggers: [update state to delivered]
effects: [update late to true, update penalty]
rules:
  - name: Charge for lateness
    table: record
    when: before
    on: [update]
    filter: $stateCHANGESTO$delivered^$due_date<javascript:gs.beginningOfToday()
    script: |
      var over = GlideDateTime.subtract(new GlideDateTime(current.$due_date + ' 00:00:00'), new GlideDateTime());
      current.$late = true;
      current.$penalty = over.getDayPart() * $daily;
examples:
  - why: From 27 February to 09:00 on 2 March is three whole days.
    rows:
      record: { r1: { state: travelling, due_date: '2026-02-27', late: false, penalty: 0 } }
    action: { update: r1, values: { state: delivered } }
    expect:
      updated: { r1: { state: delivered, late: true, penalty: 30 } }
