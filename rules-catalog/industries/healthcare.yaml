format: 1
title: Healthcare
groups: [Admissions, Pharmacy, Laboratory, Ward nurses, Patient billing]
quantities: [doses, vials, sessions, packs, swabs]
amounts: [charge, copay, tariff, rebate, levy]
categories:
  acuity: [routine, soon, urgent, critical, palliative]
  specialty: [cardiology, oncology, renal, paediatric, trauma]
  payer: [insured, public, self_pay, research, charity]
  setting: [inpatient, outpatient, day_case, home, virtual]
processes:
  dispensing: { account: ward, item: medicine, order: prescription, line: dose_line, job: review, entry: dispensing_note }
  pathology: { account: clinic, item: reagent, order: lab_request, line: specimen, job: assay, entry: custody_note }
  surgery: { account: theatre, item: implant, order: operation, line: tray, job: sterilisation, entry: case_note }
