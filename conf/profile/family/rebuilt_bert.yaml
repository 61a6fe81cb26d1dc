# @package _global_
# What a CPU can afford. The cached states take about 0.7 MB a question.
model:
  encoder: {fine_tune: false}
training: {learning_rate: 0.003, questions: 2000, holdout: 400, epochs: 6, disguise: null}
