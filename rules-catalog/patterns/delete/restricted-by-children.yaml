format: 1
title: A reference with the restrict rule keeps its parent from being deleted
family: delete
tables:
  parent: {}
  child:
    fields:
      parent_ref: { kind: reference, to: parent, on_delete: restrict }
triggers: [delete parent]
effects: [abort]
examples:
  - why: c1 still refers to it.
    rows:
      parent: { p1: {} }
      child: { c1: { parent_ref: p1 } }
    action: { delete: p1 }
    expect: { outcome: aborted }
