format: 1
title: Every change of state is written to a log table
family: creation
tables:
  record:
    fields:
      state: state new active finished
  log:
    like: entry
    fields:
      record_ref: reference record
      moved_from: text
      moved_to: text
triggers: [update state]
effects: [insert log]
rules:
  - name: Log $record moves
    table: record
    when: after
    on: [update]
    condition: current.$state != previous.$state
    script: |
      var log = new GlideRecord('$log');
      log.initialize();
      log.$record_ref = current.getUniqueValue();
      log.$moved_from = previous.getValue('$state');
      log.$moved_to = current.getValue('$state');
      log.insert();
examples:
  - why: The log row holds the stored values from before and after the write.
    rows:
      record: { r1: { state: new } }
    action: { update: r1, values: { state: active } }
    expect:
      updated: { r1: { state: active } }
      inserted: { log: [{ record_ref: r1, moved_from: $new, moved_to: $active }] }
