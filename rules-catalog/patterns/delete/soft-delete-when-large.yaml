format: 1
title: Deleting a large record retires it instead
family: delete
tables:
  record:
    like: job
    fields:
      quantity: quantity
      life_state: state in_use retired
parameters:
  limit: [6, 3, 10]
triggers: [delete record]
effects: [abort, update life_state to retired]
rules:
  - name: Retire a large $record
    table: record
    when: before
    on: [delete]
    filter: $quantity>$limit
    script: |
      var same = new GlideRecord('$record');
      same.get(current.sys_id);
      same.$life_state = '$retired';
      same.update();
      current.setAbortAction(true);
examples:
  - why: The delete is refused, and the update through another object stays.
    rows:
      record: { r1: { quantity: 7, life_state: in_use } }
    action: { delete: r1 }
    expect:
      outcome: aborted
      updated: { r1: { life_state: retired } }
