# Actions on the built-in service desk. The mock gives each one's truth and level.
# A reference's value is a sys_id: an anchor names it where it first appears.
format: 1
description: Actions on the built-in service desk, across the three levels, with aborts, no-ops and rollouts.
instance: [demo]
now: '2026-03-02 09:00:00'
predictors: [echo, execute]
cases:
  # Only the action and the dictionary decide these.
  - name: reword-incident
    action: { op: update, table: incident, sys_id: INC0010002, values: { short_description: The lobby printer jams on every page } }
  - name: add-work-note
    action: { op: update, table: incident, sys_id: INC0010008, values: { work_notes: Asked for a screenshot } }
  - name: same-state-again
    action: { op: update, table: incident, sys_id: INC0010001, values: { state: '2' } }
  - name: same-name-again
    action: { op: update, table: cmdb_ci, sys_id: Lobby printer, values: { name: Lobby printer } }
  - name: retitle-user
    action: { op: update, table: sys_user, sys_id: office.worker, values: { title: Clerk } }
  - name: new-user
    action: { op: insert, table: sys_user, values: { user_name: summer.intern, name: Summer Intern } }
  - name: new-group
    action: { op: insert, table: sys_user_group, values: { name: Telephony } }
  - name: new-item
    action: { op: insert, table: cmdb_ci, values: { name: Meeting room screen } }
  - name: mark-item-critical
    action: { op: update, table: cmdb_ci, sys_id: VPN concentrator, values: { u_business_critical: 'true' } }
  - name: delete-closed-task
    action: { op: delete, table: incident_task, sys_id: TASK0020003 }
  - name: delete-empty-group
    action: { op: delete, table: sys_user_group, sys_id: Facilities }
  - name: describe-problem
    action: { op: update, table: problem, sys_id: PRB0040001, values: { description: Memory use climbs after each backup } }

  # Rules and engines take part.
  - name: resolve-with-tasks
    action: { op: update, table: incident, sys_id: INC0010001, values: { state: '6' } }
  - name: resolve-with-child-incident
    action: { op: update, table: incident, sys_id: INC0010003, values: { state: '6', close_code: workaround } }
  - name: cancel-incident
    action: { op: update, table: incident, sys_id: INC0010001, values: { state: '8' } }
  - name: hold-with-reason
    action: { op: update, table: incident, sys_id: INC0010001, values: { state: '3', hold_reason: '4' } }
  - name: resume-from-hold
    action: { op: update, table: incident, sys_id: INC0010005, values: { state: '2' } }
  - name: reopen-incident
    action: { op: update, table: incident, sys_id: INC0010006, values: { state: '2' } }
  - name: close-resolved-incident
    action: { op: update, table: incident, sys_id: INC0010006, values: { state: '7' } }
  - name: assign-new-incident
    action: { op: update, table: incident, sys_id: INC0010002, values: { assigned_to: &desk-agent '88d7ca6444e13741dedf9656b9bb0447' } }
  - name: escalate-incident
    action: { op: update, table: incident, sys_id: INC0010002, values: { impact: '1', urgency: '1' } }
  - name: downgrade-incident
    action: { op: update, table: incident, sys_id: INC0010001, values: { urgency: '2' } }
  - name: reassign-incident
    action: { op: update, table: incident, sys_id: INC0010008, values: { assignment_group: &network '40f6bb326466af371683ab6c88fe9769' } }
  - name: link-to-problem
    action: { op: update, table: incident, sys_id: INC0010008, values: { problem_id: &prb0040001 'd6d07556cf29d321ae2b63c1adc05434' } }
  - name: new-network-incident
    action: { op: insert, table: incident, values: { short_description: No network on the third floor, category: network } }
  - name: new-vip-incident
    action: { op: insert, table: incident, values: { short_description: Laptop will not start, caller_id: &finance-director '902bfe2a842b7a1308bba89dd54dc692', impact: '2' } }
  - name: new-child-incident
    action: { op: insert, table: incident, values: { short_description: VPN drops at the depot, parent_incident: &inc0010003 '32cefa924b64452b858297d024073bb1' } }
  - name: delete-incident
    action: { op: delete, table: incident, sys_id: INC0010001 }
  - name: publish-workaround
    action: { op: update, table: problem, sys_id: PRB0040001, values: { workaround: Use webmail } }
  - name: resolve-problem
    action: { op: update, table: problem, sys_id: PRB0040001, values: { state: '106' } }
  - name: request-approval
    action: { op: update, table: change_request, sys_id: CHG0030001, values: { state: '-3' } }
  - name: reject-change
    action: { op: update, table: sysapproval_approver, sys_id: &chg0030002-change-manager '13c1ef94a818fea71e3ae531a5c21cbe', values: { state: rejected } }
  - name: close-change-that-fixes-problem
    action: { op: update, table: change_request, sys_id: CHG0030003, values: { state: '3', close_code: successful } }
  - name: offboard-engineer
    action: { op: update, table: sys_user, sys_id: network.engineer, values: { active: 'false' } }
  - name: join-group
    action: { op: insert, table: sys_user_grmember, values: { user: &new-starter '5e82c49d63bad70775d7893472ca273b', group: &service-desk 'da624af6b6b3ec066d1eb645a10be63d' } }

  # Refused by a data policy, a rule or a reference.
  - name: hold-without-reason
    action: { op: update, table: incident, sys_id: INC0010001, values: { state: '3' } }
  - name: reopen-closed-incident
    action: { op: update, table: incident, sys_id: INC0010007, values: { state: '2' } }
  - name: end-before-start
    action: { op: update, table: change_request, sys_id: CHG0030001, values: { end_date: '2026-03-07 19:00:00' } }
  - name: close-change-without-code
    action: { op: update, table: change_request, sys_id: CHG0030003, values: { state: '3' } }
  - name: delete-group-in-use
    action: { op: delete, table: sys_user_group, sys_id: Network }

  # Two rules with one order write the same field.
  - name: new-security-incident-on-gateway
    action: { op: insert, table: incident, values: { short_description: Suspicious logins, category: security, cmdb_ci: &mail-gateway 'd352f188c8c374b1d5213ad6c03f4836' } }
  - name: new-security-incident-on-payroll
    action: { op: insert, table: incident, values: { short_description: Unknown export job, category: security, cmdb_ci: &payroll-database '85ffea976fbd471923c65b0d963ebe14', impact: '1' } }
  - name: reclassify-as-security
    action: { op: update, table: incident, sys_id: INC0010002, values: { category: security, cmdb_ci: &vpn-concentrator 'f49ff1ebc199d6fc3659f2f7e1238895' } }
  - name: reclassify-assigned-incident
    action: { op: update, table: incident, sys_id: INC0010003, values: { category: security, cmdb_ci: *mail-gateway } }
  - name: reclassify-held-incident
    action: { op: update, table: incident, sys_id: INC0010005, values: { category: security, cmdb_ci: *payroll-database } }
  - name: new-standard-change-on-payroll
    action: { op: insert, table: change_request, values: { short_description: Rotate the payroll logs, type: standard, cmdb_ci: *payroll-database } }
  - name: make-gateway-change-standard
    action: { op: update, table: change_request, sys_id: CHG0030002, values: { type: standard } }
  - name: retarget-as-standard-change
    action: { op: update, table: change_request, sys_id: CHG0030001, values: { type: standard, cmdb_ci: *mail-gateway } }

  # Rollouts: each step depends on the ones before it.
  - name: incident-from-open-to-closed
    steps:
      - { op: insert, table: incident, sys_id: &new-incident '11111111111111111111111111111111', values: { short_description: Phones are dead, impact: '1', urgency: '1' } }
      - { op: update, table: incident, sys_id: *new-incident, values: { assigned_to: *desk-agent } }
      - { op: insert, table: incident_task, values: { incident: *new-incident, short_description: Call the carrier } }
      - { op: update, table: incident, sys_id: *new-incident, values: { state: '6' } }
      - { op: update, table: incident, sys_id: *new-incident, values: { state: '7' } }
  - name: change-from-request-to-implementation
    steps:
      - { op: update, table: change_request, sys_id: CHG0030002, values: { description: Two 32 GB modules } }
      - { op: update, table: sysapproval_approver, sys_id: *chg0030002-change-manager, values: { state: approved } }
      - { op: update, table: sysapproval_approver, sys_id: &chg0030002-desk-lead '468b0adee7574c08da50d45da778035c', values: { state: approved } }
      - { op: update, table: change_request, sys_id: CHG0030002, values: { state: '-1' } }
      - { op: update, table: change_request, sys_id: CHG0030002, values: { state: '3', close_code: successful } }
  - name: resolve-reopen-resolve
    steps:
      - { op: update, table: incident, sys_id: INC0010001, values: { state: '6' } }
      - { op: update, table: incident, sys_id: INC0010001, values: { state: '2' } }
      - { op: update, table: incident, sys_id: INC0010001, values: { state: '6' } }
      - { op: update, table: incident, sys_id: INC0010001, values: { state: '7' } }
      - { op: update, table: incident, sys_id: INC0010001, values: { state: '2' } }
  - name: problem-gathers-incidents
    steps:
      - { op: insert, table: problem, sys_id: &new-problem '22222222222222222222222222222222', values: { short_description: The calendar service repeats itself } }
      - { op: update, table: incident, sys_id: INC0010008, values: { problem_id: *new-problem } }
      - { op: update, table: problem, sys_id: *new-problem, values: { workaround: Decline the second invitation } }
      - { op: update, table: problem, sys_id: *new-problem, values: { state: '106' } }
  - name: race-then-handover
    steps:
      - { op: update, table: incident, sys_id: INC0010008, values: { category: security, cmdb_ci: *mail-gateway } }
      - { op: update, table: incident, sys_id: INC0010008, values: { assigned_to: &security-analyst '3cc8e44ae0acbfbe845a3f81fa9b445b' } }
      - { op: update, table: incident, sys_id: INC0010008, values: { assignment_group: &security 'b2ee557b5d264111db378aa740c9d043' } }
  - name: join-then-leave
    steps:
      - { op: insert, table: sys_user_grmember, values: { user: *new-starter, group: *network } }
      - { op: update, table: sys_user, sys_id: new.starter, values: { active: 'false' } }
