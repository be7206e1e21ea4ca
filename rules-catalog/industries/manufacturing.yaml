format: 1
title: Manufacturing
groups: [Production control, Quality, Toolroom, Purchasing, Maintenance]
quantities: [pieces, batches, coils, cycles, blanks]
amounts: [cost, overhead, scrap_value, labour, margin]
categories:
  material: [steel, alloy, polymer, ceramic, composite]
  finish: [raw, painted, anodised, polished, plated]
  shift: [early, late, night, weekend, overtime]
  tolerance: [coarse, medium, fine, precision, aerospace]
processes:
  production: { account: plant, item: component, order: work_order, line: build_step, job: changeover, entry: shop_log }
  quality_control: { account: supplier, item: gauge, order: lot, line: sample, job: rework, entry: finding }
  plant_maintenance: { account: cell, item: consumable, order: shutdown, line: requisition, job: repair, entry: meter_reading }
