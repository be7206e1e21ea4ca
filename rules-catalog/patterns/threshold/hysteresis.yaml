format: 1
title: An alarm goes on above one level and off only below a lower one
family: threshold
tables:
  record:
    fields:
      quantity: quantity
      alarm: flag
      trips: quantity
parameters:
  high: [8, 5, 11]
triggers: [update quantity]
effects: [update alarm to true, update trips]
rules:
  - name: Switch the $alarm
    table: record
    when: before
    on: [update]
    filter: $quantityVALCHANGES
    script: |
      if (!current.$alarm && current.$quantity > $high) {
        current.$alarm = true;
        current.$trips += 1;
      } else if (current.$quantity < $high - 3) current.$alarm = false;
examples:
  - why: 9 is above 8 and the alarm was off.
    rows:
      record: { r1: { quantity: 2, alarm: false, trips: 0 } }
    action: { update: r1, values: { quantity: 9 } }
    expect:
      updated: { r1: { quantity: 9, alarm: true, trips: 1 } }
  - why: 6 is under 8 but not under 5, so the alarm stays on.
    rows:
      record: { r1: { quantity: 9, alarm: true, trips: 1 } }
    action: { update: r1, values: { quantity: 6 } }
    expect:
      updated: { r1: { quantity: 6 } }
