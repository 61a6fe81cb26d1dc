# @package _global_
# Iterative Alternating Attention (Sordoni, Bachman and Bengio 2016).
defaults: [/family: baseline, _self_]
model:
  name: iaa
  embedding: {size: 384, dropout: 0.2, l2: 0.0001}
  encoder: {_target_: reproduce.models.encoders.independent, hidden: 256}
  head: {_target_: reproduce.models.baselines.iaa.alternating, steps: 8, dropout: "${model.embedding.dropout}"}
# Two validations an epoch are about the paper's 2,000 batches on CBT, and its 5,000 on CNN.
training:
  {learning_rate: 0.001, clip_norm: 5, schedule: plateau, decay: 0.8, validations_per_epoch: 2}
