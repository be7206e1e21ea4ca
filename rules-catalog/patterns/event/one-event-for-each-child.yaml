format: 1
title: A parent queues an event on each child, whose script action recalls it
family: event
tables:
  parent:
    fields:
      defective: flag
  child:
    fields:
      parent_ref: reference parent
      recall_state: state in_service recalled
      recall_reason: text
parameters:
  reason: [batch fault, supplier notice, failed test]
triggers: [update defective to true]
effects: [update recall_state to recalled, update recall_reason]
rules:
  - name: Announce the recall
    table: parent
    when: after
    on: [update]
    filter: $defectiveCHANGESTOtrue
    script: |
      var gr = new GlideRecord('$child');
      gr.addQuery('$parent_ref', current.sys_id);
      gr.query();
      while (gr.next()) gs.eventQueue('$child.recall', gr, '$reason', '');
script_actions:
  - name: Recall the $child
    event: $child.recall
    script: |
      current.$recall_state = '$recalled';
      current.$recall_reason = event.parm1;
      current.update();
examples:
  - why: Each event has its own child as current.
    rows:
      parent: { p1: { defective: false } }
      child: { c1: { parent_ref: p1, recall_state: in_service }, c2: { parent_ref: p1, recall_state: in_service } }
    action: { update: p1, values: { defective: true } }
    expect:
      updated:
        p1: { defective: true }
        c1: { recall_state: recalled, recall_reason: batch fault }
        c2: { recall_state: recalled, recall_reason: batch fault }
