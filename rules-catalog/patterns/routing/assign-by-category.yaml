format: 1
title: Assignment rules route an unassigned task by its category, the lowest order winning
family: routing
tables:
  ticket:
    extends: task
    fields:
      category: category routine special
      assignment_group: group specialists front_desk
triggers: [insert ticket, update category]
effects: [update assignment_group]
assignments:
  - { name: Route $special work, table: ticket, order: 100, filter: $category=$special, group: specialists }
  - { name: Route other $ticket work, table: ticket, order: 200, filter: $categoryISNOTEMPTY, group: front_desk }
examples:
  - why: Both rules match, and only the one with the lower order runs.
    action: { insert: ticket, values: { category: special } }
    expect:
      inserted: { ticket: [{ category: special, assignment_group: specialists }] }
