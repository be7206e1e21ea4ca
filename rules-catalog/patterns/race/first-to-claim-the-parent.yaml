format: 1
title: Two tied after rules each claim the parent if it is still free
family: race
tables:
  parent:
    fields:
      claim_state: state free for_repair for_resale
      claim_amount: amount
  child:
    fields:
      parent_ref: reference parent
      handed_in: flag
parameters:
  value: [80, 140, 200]
triggers: [update handed_in to true]
effects: [update claim_state, update claim_amount]
rules:
  - name: Claim the $parent for repair
    table: child
    when: after
    on: [update]
    filter: $handed_inCHANGESTOtrue^$parent_ref.$claim_state=$free
    script: |
      var owner = current.$parent_ref.getRefRecord();
      owner.$claim_state = '$for_repair';
      owner.$claim_amount = 20;
      owner.update();
  - name: Claim the $parent for resale
    table: child
    when: after
    on: [update]
    filter: $handed_inCHANGESTOtrue
    script: |
      var owner = new GlideRecord('$parent');
      if (!owner.get(current.$parent_ref) || owner.$claim_state != '$free') return;
      owner.$claim_state = '$for_resale';
      owner.$claim_amount = $value;
      owner.update();
examples:
  - why: The second to run finds the parent taken.
    rows:
      parent: { p1: { claim_state: free, claim_amount: 0 } }
      child: { c1: { parent_ref: p1, handed_in: false } }
    action: { update: c1, values: { handed_in: true } }
    expect:
      - updated: { c1: { handed_in: true }, p1: { claim_state: for_repair, claim_amount: 20 } }
      - updated: { c1: { handed_in: true }, p1: { claim_state: for_resale, claim_amount: 80 } }
