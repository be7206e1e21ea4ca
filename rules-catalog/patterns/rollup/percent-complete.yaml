format: 1
title: A parent's progress is the share of its children that are done, and marks it as started
family: rollup
tables:
  parent:
    fields:
      progress: quantity
      started: flag
  child:
    fields:
      parent_ref: reference parent
      state: state open done
parameters:
  scale: [100, 10, 20]
triggers: [update state to done]
effects: [update progress, update started to true]
rules:
  - name: Measure $parent progress
    table: child
    when: after
    on: [update]
    filter: $stateCHANGESTO$done^$parent_refISNOTEMPTY
    script: |
      var all = 0, finished = 0, gr = new GlideRecord('$child');
      gr.query('$parent_ref', current.$parent_ref);
      for (; gr.next(); all++) if (gr.$state == '$done') finished++;
      var owner = current.$parent_ref.getRefRecord();
      owner.$progress = Math.round($scale * finished / all);
      owner.$started = true;
      owner.update();
examples:
  - why: One of three is done, and a third of 100 rounds to 33.
    rows:
      parent: { p1: { progress: 0, started: false } }
      child: { c1: { parent_ref: p1, state: open }, c2: { parent_ref: p1, state: open }, c3: { parent_ref: p1, state: open } }
    action: { update: c1, values: { state: done } }
    expect:
      updated: { c1: { state: done }, p1: { progress: 33, started: true } }
