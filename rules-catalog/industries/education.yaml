format: 1
title: Higher education
groups: [Registry, Bursary, Faculty office, Library services, Research office]
quantities: [credits, seats, copies, weeks, hours]
amounts: [tuition, stipend, fine, funding, deposit]
categories:
  study_level: [foundation, bachelor, master, doctoral, short_course]
  faculty: [arts, science, law, medicine, engineering]
  study_mode: [full_time, part_time, distance, exchange, placement]
  term: [autumn, winter, spring, summer, year_long]
processes:
  enrolment: { account: student, item: course, order: enrolment, line: module_choice, job: advising, entry: transcript_note }
  research_grants: { account: sponsor, item: budget_pool, order: grant, line: expense, job: milestone, entry: ledger_entry }
  library: { account: campus, item: title, order: reading_list, line: reservation, job: recall, entry: circulation_note }
