format: 1
title: Each flagged child is a strike against its parent, which is barred at the limit
family: threshold
tables:
  parent:
    fields:
      strikes: { kind: quantity, start: [0, 1, 1, 2] }
      standing: state good barred
  child:
    fields:
      parent_ref: reference parent
      missed: flag
parameters:
  limit: [2, 1, 3]
triggers: [update missed to true]
effects: [update strikes, update standing to barred]
rules:
  - name: Strike the $parent
    table: child
    when: after
    on: [update]
    filter: $missedCHANGESTOtrue^$parent_refISNOTEMPTY
    script: |
      var owner = current.$parent_ref.getRefRecord();
      owner.$strikes++;
      owner.update();
  - name: Bar the $parent
    table: parent
    when: before
    on: [update]
    filter: $strikesVALCHANGES^$strikes>=$limit
    set: $standing=$barred
examples:
  - why: The second strike reaches the limit, which the parent's own rule sees in the nested update.
    rows:
      parent: { p1: { strikes: 1, standing: good } }
      child: { c1: { parent_ref: p1, missed: false } }
    action: { update: c1, values: { missed: true } }
    expect:
      updated: { c1: { missed: true }, p1: { strikes: 2, standing: barred } }
