format: 1
title: Energy and utilities
groups: [Control room, Line crew, Metering, Network planning, Customer care]
quantities: [spans, joints, readings, valves, poles]
amounts: [tariff, levy, rebate, outlay, penalty]
categories:
  network_tier: [service, low_voltage, medium_voltage, high_voltage, transmission]
  terrain: [urban, suburban, rural, coastal, upland]
  supply_type: [domestic, commercial, industrial, unmetered, export]
  cause: [wear, storm, excavation, wildlife, overload]
processes:
  outage_response: { account: substation, item: transformer, order: outage, line: feeder_fault, job: crew_visit, entry: switching_log }
  metering: { account: premises, item: meter_model, order: installation, line: register, job: site_survey, entry: read_event }
  water_mains: { account: district, item: fitting, order: renewal, line: pipe_section, job: pressure_test, entry: works_diary }
