# @package _global_
# Trains a Chinese reader further, on questions made from CMRC 2019's children's stories:
#   python -m reproduce train --init-from RUN +experiment=stories
dataset:
  splits:
    train:
      source: cmrc2019
      member: cmrc2019
      encoding: utf-8
      questions: null
      expected: {questions: 28000, tokens: 190, longest: 400, words: 14000}
      differs: trained further on questions made from CMRC 2019's stories
      build:
        recipe: stories
        apart_from: [cft_auto, cft_human, cmrc]
        max_tokens: 200
        days: null
        span: null
        echoes: null
training:
  epochs: 1
  learning_rate: 0.003
  schedule: linear
  validations_per_epoch: 1
  holdout: 1000  # news would be the wrong text to choose a checkpoint on
