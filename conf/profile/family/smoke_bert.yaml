# @package _global_
model:
  encoder: {fine_tune: false}
training: {learning_rate: 0.0005, questions: 64, holdout: 32}
