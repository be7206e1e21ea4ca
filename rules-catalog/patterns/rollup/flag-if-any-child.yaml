format: 1
title: A parent is flagged while any of its children is
family: rollup
tables:
  parent:
    fields:
      at_risk: flag
  child:
    fields:
      parent_ref: reference parent
      faulty: { kind: flag, start: [false] }
triggers: [update faulty to true]
effects: [update at_risk to true]
rules:
  - name: Mirror $faulty on the $parent
    table: child
    when: after
    on: [update]
    filter: $faultyVALCHANGES
    script: |
      var any = new GlideRecord('$child');
      any.addQuery('$parent_ref', current.$parent_ref);
      any.addQuery('$faulty', true);
      any.setLimit(1);
      any.query();
      var owner = new GlideRecord('$parent');
      if (!owner.get(current.getValue('$parent_ref'))) return;
      owner.$at_risk = any.hasNext();
      owner.update();
examples:
  - why: The child just written is itself faulty.
    rows:
      parent: { p1: { at_risk: false } }
      child: { c1: { parent_ref: p1, faulty: false } }
    action: { update: c1, values: { faulty: true } }
    expect:
      updated: { c1: { faulty: true }, p1: { at_risk: true } }
