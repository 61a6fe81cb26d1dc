# @package _global_
# Seconds on a generated task. It proves the wiring, and nothing about accuracy.
defaults: [/part/small_baselines, _self_]
profile_name: smoke
dataset:
  generated: true
  cas: {embedding: 16, hidden: 16}
training: {epochs: 2, learning_rate: 0.02, validations_per_epoch: 1}
glove:
  large: {source: null, member: null, size: 16}
  small: {source: null, member: null, size: 8}

for_family:
  aoa:
    model:
      embedding: {size: "${dataset.cas.embedding}", dropout: 0.0, l2: 0.0}
      encoder: {hidden: "${dataset.cas.hidden}", dropout: "${dataset.cas.dropout}"}
  glove:
    model:
      embedding: {dropout: 0.05}
      encoder: {hidden: 12}
  equal:
    model:
      encoder: {hidden: 12}
  fine_tuned:
    training: {questions: 16, warmup: null}
  bert:
    model:
      encoder: {fine_tune: false}
    training: {learning_rate: 0.0005, questions: 64, holdout: 32}
