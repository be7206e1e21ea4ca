format: 1
title: One rule aborts a release, and a later one lifts the abort for an insured record
family: validation
tables:
  record:
    fields:
      released: flag
      insured: flag
triggers: [update released to true]
effects: [abort]
rules:
  - name: Block the release
    table: record
    when: before
    on: [update]
    filter: $releasedCHANGESTOtrue
    script: current.setAbortAction(true);
  - name: Allow it when $insured
    table: record
    when: before
    on: [update]
    order: 200
    filter: $releasedCHANGESTOtrue^$insured=true
    script: if (current.isActionAborted()) current.setAbortAction(false);
examples:
  - why: It is not insured, so the abort stands.
    rows:
      record: { r1: { released: false, insured: false } }
    action: { update: r1, values: { released: true } }
    expect: { outcome: aborted }
  - why: Later rules still run after an abort, and this one lifts it.
    rows:
      record: { r1: { released: false, insured: true } }
    action: { update: r1, values: { released: true } }
    expect:
      updated: { r1: { released: true } }
