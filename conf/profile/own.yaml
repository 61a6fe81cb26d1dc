# @package _global_
# What `train --train FILE` uses: small layers that learn from a little data in minutes.
defaults: [/part/small_baselines, _self_]
profile_name: own
dataset:
  shortlist: 20000
  cas: {embedding: 64, hidden: 64, dropout: 0.0}
  glove_dropout: 0.1
training:
  epochs: 3
  learning_rate: 0.005
  schedule: linear
  patience: null
  validations_per_epoch: 2
  lazy_embedding: true
glove:
  large: &light {member: glove.6B.50d.txt, size: 50}
  small: *light

for_family:
  aoa:
    model:
      embedding: {size: "${dataset.cas.embedding}", dropout: 0.0, l2: 0.0}
      encoder: {hidden: "${dataset.cas.hidden}", dropout: "${dataset.cas.dropout}"}
  glove:
    model:
      encoder: {hidden: "${dataset.cas.hidden}"}
  bert:
    training: {learning_rate: 0.00002, holdout: null}
