format: 1
title: A deleted record leaves a copy of its amount in a log
family: delete
tables:
  record:
    like: line
    fields:
      amount: amount
  archive:
    like: entry
    fields:
      archived_amount: amount
      archived_by: text
parameters:
  share: [1, 0.5]
triggers: [delete record]
effects: [insert archive]
rules:
  - name: Archive the $record
    table: record
    when: after
    on: [delete]
    script: |
      var gr = new GlideRecord('$archive');
      gr.initialize();
      gr.$archived_amount = current.$amount * $share;
      gr.$archived_by = gs.getUserName();
      gr.insert();
examples:
  - why: An after rule still has the values of the row that is gone.
    rows:
      record: { r1: { amount: 70 } }
    action: { delete: r1 }
    expect:
      deleted: [r1]
      inserted: { archive: [{ archived_amount: 70, archived_by: desk.agent }] }
