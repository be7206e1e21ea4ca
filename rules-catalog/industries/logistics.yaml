format: 1
title: Logistics
groups: [Dispatch, Dock crew, Customs desk, Fleet planning, Claims]
quantities: [pallets, cartons, crates, stops, cages]
amounts: [freight, tariff, duty, haulage, surcharge]
categories:
  cargo_class: [dry, chilled, fragile, hazardous, oversize]
  lane: [domestic, cross_border, coastal, overnight, remote]
  service_level: [economy, standard, express, same_day, charter]
  carrier_type: [own_fleet, courier, rail, barge, air]
processes:
  freight_forwarding: { account: shipper, item: container, order: consignment, line: parcel, job: pickup, entry: tracking_event }
  warehousing: { account: tenant, item: bin, order: pick_list, line: pick, job: cycle_count, entry: movement }
  fleet_care: { account: depot, item: spare, order: workshop_visit, line: fitment, job: inspection, entry: logbook_entry }
