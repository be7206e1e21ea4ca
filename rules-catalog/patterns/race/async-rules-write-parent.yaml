format: 1
title: Two async rules give the parent different states and scores, and the later one wins
family: race
tables:
  parent:
    fields:
      follow_up: state not_needed invoice survey
      follow_up_score: quantity
  child:
    fields:
      parent_ref: reference parent
      state: state underway delivered
parameters:
  billing_score: [4, 6, 9]
  survey_score: [15, 12, 18]
triggers: [update state to delivered]
effects: [update follow_up, update follow_up_score]
rules:
  - name: Queue the $parent for billing
    table: child
    when: async
    on: [update]
    filter: $stateCHANGESTO$delivered^$parent_refISNOTEMPTY
    script: |
      var parent = current.$parent_ref.getRefRecord();
      parent.$follow_up = '$invoice';
      parent.$follow_up_score = $billing_score;
      parent.update();
  - name: Queue the $parent for a survey
    table: child
    when: async
    on: [update]
    filter: $stateCHANGESTO$delivered
    script: |
      var gr = new GlideRecord('$parent');
      if (gr.get(current.getValue('$parent_ref'))) {
        gr.setValue('$follow_up', '$survey');
        gr.setValue('$follow_up_score', $survey_score);
        gr.update();
      }
examples:
  - why: Async rules run in no fixed order, and each overwrites both fields.
    rows:
      parent: { p1: { follow_up: not_needed, follow_up_score: 0 } }
      child: { c1: { parent_ref: p1, state: underway } }
    action: { update: c1, values: { state: delivered } }
    expect:
      - updated: { c1: { state: delivered }, p1: { follow_up: invoice, follow_up_score: 4 } }
      - updated: { c1: { state: delivered }, p1: { follow_up: survey, follow_up_score: 15 } }
