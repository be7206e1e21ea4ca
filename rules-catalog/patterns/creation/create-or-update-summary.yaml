format: 1
title: The first change makes a summary row, and later ones update it
family: creation
tables:
  record:
    fields:
      amount: amount
  summary:
    like: entry
    fields:
      record_ref: reference record
      summary_kind: { kind: text, start: [''] }
      latest: amount
parameters:
  label: [running, current, rolling]
triggers: [update amount]
effects: [insert summary]
rules:
  - name: Keep one $summary
    table: record
    when: after
    on: [update]
    filter: $amountVALCHANGES
    script: |
      var gr = new GlideRecord('$summary');
      gr.addQuery('$record_ref', current.sys_id);
      gr.addQuery('$summary_kind', '$label');
      gr.query();
      if (!gr.next()) gr.initialize();
      gr.$record_ref = current.sys_id;
      gr.$summary_kind = '$label';
      gr.$latest = current.$amount;
      gr.update();
examples:
  - why: There is no summary yet, and updating a record that was never stored inserts it.
    rows:
      record: { r1: { amount: 10 } }
    action: { update: r1, values: { amount: 30 } }
    expect:
      updated: { r1: { amount: 30 } }
      inserted: { summary: [{ record_ref: r1, summary_kind: running, latest: 30 }] }
  - why: The summary exists, so it is updated.
    rows:
      record: { r1: { amount: 10 } }
      summary: { s1: { record_ref: r1, summary_kind: running, latest: 10 } }
    action: { update: r1, values: { amount: 30 } }
    expect:
      updated: { r1: { amount: 30 }, s1: { latest: 30 } }
