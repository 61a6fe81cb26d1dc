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
      expected: {questions: 33000, tokens: 280, longest: 600, words: 14000}
      differs: trained further on questions made from CMRC 2019's stories
      build:
        recipe: stories
        apart_from: [cft_auto, cft_human, cmrc]
        days: null
        span: null
        echoes: null
training:
  epochs: 1
  learning_rate: 0.002
  schedule: linear
  validations_per_epoch: 1
  holdout: 1000  # news would be the wrong text to choose a checkpoint on
