format: 1
title: An escalation queues an event, whose script action alerts the parent
family: event
tables:
  parent:
    fields:
      alerted: flag
      alert_points: quantity
  child:
    fields:
      parent_ref: reference parent
      escalated: flag
parameters:
  points: [5, 8, 13]
triggers: [update escalated to true]
effects: [update alerted to true, update alert_points]
rules:
  - name: Announce $child escalation
    table: child
    when: after
    on: [update]
    filter: $escalatedCHANGESTOtrue
    script: gs.eventQueue('$child.escalated', current, current.getValue('$parent_ref'), '$points');
script_actions:
  - name: Alert the $parent
    event: $child.escalated
    script: |
      var parent = new GlideRecord('$parent');
      if (parent.get(event.parm1)) {
        parent.$alerted = true;
        parent.$alert_points = Number(parent.$alert_points) + Number(event.parm2);
        parent.update();
      }
examples:
  - why: The event carries the parent's id and 5 points, which are added to the 1 that it has.
    rows:
      parent: { p1: { alerted: false, alert_points: 1 } }
      child: { c1: { parent_ref: p1, escalated: false } }
    action: { update: c1, values: { escalated: true } }
    expect:
      updated: { c1: { escalated: true }, p1: { alerted: true, alert_points: 6 } }
