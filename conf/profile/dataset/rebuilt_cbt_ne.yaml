# @package _global_
dataset:
  cas: {embedding: 128, hidden: 96, dropout: 0.0}
  splits:
    train:
      source: books
      member: cbt-train-books
      questions: null
      differs: named-entity and common-noun questions rebuilt from 96 of CBT's 98 training books
      build:
        recipe: english
        kinds: [NE, CN]
        # Each holds much of an evaluation book.
        exclude:
          - Nathaniel Hawthorne - Twice Told Tales
          - Lewis Carroll - Alice's Adventures Under Ground
        compare_with: [CBTest/data/cbt_valid.txt, CBTest/data/cbt_test.txt]
# With a holdout, one run serves both the NE and the CN columns.
training:
  epochs: 1
  learning_rate: 0.004
  disguise: 0.2
  holdout: 2000
  among_candidates: true
  xla: true
