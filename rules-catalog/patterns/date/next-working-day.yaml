format: 1
title: A promise falls some days ahead, and never on a weekend
family: date
tables:
  record:
    fields:
      promised: flag
      promise_date: date
      lead_days: quantity
parameters:
  days: [5, 2, 12]
triggers: [update promised to true]
effects: [update promise_date, update lead_days]
rules:
  - name: Promise a working day
    table: record
    when: before
    on: [update]
    filter: $promisedCHANGESTOtrue
    script: |
      var day = new GlideDateTime(), waited = $days;
      day.addDaysUTC(waited);
      for (; day.getDayOfWeekUTC() > 5; waited++) day.addDaysUTC(1);
      current.$promise_date = day.getDate();
      current.$lead_days = waited;
examples:
  - why: 2 March 2026 is a Monday. Five days on is a Saturday, so the promise moves to Monday the 9th.
    rows:
      record: { r1: { promised: false, lead_days: 0 } }
    action: { update: r1, values: { promised: true } }
    expect:
      updated: { r1: { promised: true, promise_date: '2026-03-09', lead_days: 7 } }
