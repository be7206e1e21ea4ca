format: 1
title: Posting writes a debit and a credit that balance
family: ledger
tables:
  record:
    fields:
      state: state unposted posted
      amount: amount
  posting:
    like: entry
    fields:
      record_ref: reference record
      side: text
      posted_amount: amount
parameters:
  tax: [1, 1.1, 1.2]
triggers: [update state to posted]
effects: [insert posting]
rules:
  - name: Post both sides
    table: record
    when: after
    on: [update]
    filter: $stateCHANGESTO$posted
    script: |
      var signs = { debit: 1, credit: -1 };
      for (var name in signs) {
        var gr = new GlideRecord('$posting');
        gr.$record_ref = current.sys_id;
        gr.$side = name;
        gr.$posted_amount = signs[name] * Math.round(current.$amount * $tax);
        gr.insert();
      }
examples:
  - why: The two rows hold 80 and -80.
    rows:
      record: { r1: { state: unposted, amount: 80 } }
    action: { update: r1, values: { state: posted } }
    expect:
      updated: { r1: { state: posted } }
      inserted: { posting: [{ record_ref: r1, side: debit, posted_amount: 80 }, { record_ref: r1, side: credit, posted_amount: -80 }] }
