format: 1
title: A refused write still leaves its log row, since an abort is no rollback
family: validation
tables:
  record:
    fields:
      amount: amount
  attempt:
    like: entry
    fields:
      record_ref: reference record
      tried_amount: amount
parameters:
  limit: [150, 100, 220]
triggers: [update amount]
effects: [abort, insert attempt]
rules:
  - name: Log and refuse a large $amount
    table: record
    when: before
    on: [update]
    filter: $amountVALCHANGES^$amount>$limit
    script: |
      current.setAbortAction(true);
      var gr = new GlideRecord('$attempt');
      gr.$record_ref = current.sys_id;
      gr.$tried_amount = current.$amount;
      gr.insert();
examples:
  - why: The script goes on after the abort, and its insert stays.
    rows:
      record: { r1: { amount: 10 } }
    action: { update: r1, values: { amount: 200 } }
    expect:
      outcome: aborted
      inserted: { attempt: [{ record_ref: r1, tried_amount: 200 }] }
