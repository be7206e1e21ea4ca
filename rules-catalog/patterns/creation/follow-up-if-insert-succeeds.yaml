format: 1
title: A before rule creates a follow-up and marks its record only if that worked
family: creation
tables:
  record:
    like: order
    fields:
      complained: flag
      quantity: quantity
      followed_up: flag
  visit:
    like: job
    fields:
      record_ref: reference record
      visit_minutes: quantity
parameters:
  base: [10, 20, 30]
triggers: [update complained to true]
effects: [insert visit, update followed_up to true]
rules:
  - name: Follow up a complaint
    table: record
    when: before
    on: [update]
    filter: $complainedCHANGESTOtrue
    script: |
      var gr = new GlideRecord('$visit');
      gr.newRecord();
      gr.$record_ref = current.sys_id;
      gr.$visit_minutes = $base + Number(current.$quantity);
      if (gr.insert()) current.$followed_up = true;
examples:
  - why: The visit takes 10 + 5 minutes, and its insert returns an id.
    rows:
      record: { r1: { complained: false, quantity: 5, followed_up: false } }
    action: { update: r1, values: { complained: true } }
    expect:
      updated: { r1: { complained: true, followed_up: true } }
      inserted: { visit: [{ record_ref: r1, visit_minutes: 15 }] }
