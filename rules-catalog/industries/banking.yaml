format: 1
title: Banking and insurance
groups: [Underwriting, Fraud desk, Collections, Branch support, Compliance]
quantities: [instalments, documents, signatures, tranches, notices]
amounts: [principal, premium, fee, exposure, excess]
categories:
  risk_grade: [prime, near_prime, watch, subprime, impaired]
  channel: [branch, online, broker, phone, partner]
  segment: [retail, private, small_business, corporate, public_sector]
  region: [north, south, east, west, offshore]
processes:
  lending: { account: borrower, item: facility, order: loan, line: drawdown, job: credit_check, entry: posting }
  claims: { account: policyholder, item: cover, order: claim, line: loss_item, job: assessment, entry: reserve_entry }
  card_disputes: { account: merchant, item: terminal, order: dispute, line: chargeback, job: investigation, entry: case_event }
