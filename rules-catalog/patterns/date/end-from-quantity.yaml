format: 1
title: The end is the start plus some hours for each unit
family: date
tables:
  record:
    fields:
      quantity: quantity
      start_time: time
      end_time: time
      span: duration
parameters:
  pace: [1, 2, 3]
triggers: [update quantity]
effects: [update end_time, update span]
rules:
  - name: Schedule the $record
    table: record
    when: before
    on: [update]
    filter: $quantityVALCHANGES^$start_timeISNOTEMPTY
    script: |
      var seconds = current.$quantity * $pace * 3600;
      var end = new GlideDateTime(current.getValue('$start_time'));
      end.addSeconds(seconds);
      current.$end_time = end;
      current.$span = new GlideDuration(seconds * 1000);
examples:
  - why: Five hours from 22:00 cross midnight. A duration counts from the start of 1970.
    rows:
      record: { r1: { quantity: 1, start_time: '2026-03-03 22:00:00' } }
    action: { update: r1, values: { quantity: 5 } }
    expect:
      updated: { r1: { quantity: 5, end_time: '2026-03-04 03:00:00', span: '1970-01-01 05:00:00' } }
