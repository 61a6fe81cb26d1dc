# @package _global_
dataset:
  shortlist: 20000
  cas: {embedding: 64, hidden: 64, dropout: 0.0}
  splits:
    train:
      <<: &corpus
        source: pd1998
        member: 199801.txt
        encoding: gbk
        questions: null
        differs: questions rebuilt from People's Daily, January 1998
      build: {recipe: chinese, days: [1, 27]}
    valid:
      <<: *corpus
      build: {recipe: chinese, days: [28, 29], per_sentence: 2}
    test:
      <<: *corpus
      build: {recipe: chinese, days: [30, 31], per_sentence: 2}
training: {epochs: 1, learning_rate: 0.005, validations_per_epoch: 2}
