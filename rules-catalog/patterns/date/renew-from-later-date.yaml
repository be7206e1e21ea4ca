format: 1
title: A renewal adds months to the expiry, or to today if that is later
family: date
tables:
  record:
    fields:
      renewed: flag
      expiry_date: { kind: date, start: [-3, 2, 9, 14] }
      terms: quantity
parameters:
  months: [6, 3, 12]
triggers: [update renewed to true]
effects: [update expiry_date, update terms]
rules:
  - name: Renew the $record
    table: record
    when: before
    on: [update]
    filter: $renewedCHANGESTOtrue
    script: |
      var from = new GlideDateTime();
      if (current.$expiry_date && from.before(new GlideDateTime(current.$expiry_date))) from.setValue(current.$expiry_date);
      from.addMonthsUTC($months);
      current.$expiry_date = from.getDate();
      current.$terms += 1;
examples:
  - why: It had already expired, so the six months count from today.
    rows:
      record: { r1: { renewed: false, expiry_date: '2026-02-20', terms: 1 } }
    action: { update: r1, values: { renewed: true } }
    expect:
      updated: { r1: { renewed: true, expiry_date: '2026-09-02', terms: 2 } }
