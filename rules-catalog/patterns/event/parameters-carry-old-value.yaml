format: 1
title: An event carries the old and the new quantity to a script action that logs the difference
family: event
tables:
  record:
    fields:
      quantity: quantity
  movement:
    like: entry
    fields:
      record_ref: reference record
      moved: quantity
parameters:
  least: [1, 3, 5]
triggers: [update quantity]
effects: [insert movement]
rules:
  - name: Announce a $quantity change
    table: record
    when: after
    on: [update]
    filter: $quantityVALCHANGES
    script: gs.eventQueue('$record.counted', current, previous.$quantity, current.$quantity);
script_actions:
  - name: Log the $movement
    event: $record.counted
    condition: Math.abs(event.parm2 - event.parm1) >= $least
    script: |
      var movementRow = new GlideRecord('$movement');
      movementRow.$record_ref = event.instance;
      movementRow.$moved = event.parm2 - event.parm1;
      movementRow.insert();
examples:
  - why: From 9 to 4 is -5.
    rows:
      record: { r1: { quantity: 9 } }
    action: { update: r1, values: { quantity: 4 } }
    expect:
      updated: { r1: { quantity: 4 } }
      inserted: { movement: [{ record_ref: r1, moved: -5 }] }
