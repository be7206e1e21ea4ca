format: 1
title: A switch on the category picks a weight for the score
family: derivation
tables:
  record:
    fields:
      category: category minor major
      score: quantity
      weighted: flag
parameters:
  heavy: [12, 9, 18]
triggers: [update category]
effects: [update score, update weighted to true]
rules:
  - name: Score by $category
    table: record
    when: before
    on: [update]
    filter: $categoryVALCHANGES
    script: |
      switch (current.$category.toString()) {
        case '$major': current.$score = $heavy; break;
        case '$minor': current.$score = 2; break;
        default: current.$score = 6;
      }
      current.$weighted = true;
examples:
  - why: The new category is the major one, which scores 12.
    rows:
      record: { r1: { category: minor, score: 2, weighted: false } }
    action: { update: r1, values: { category: major } }
    expect:
      updated: { r1: { category: major, score: 12, weighted: true } }
