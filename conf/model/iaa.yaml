# @package _global_
# Iterative Alternating Attention (Sordoni, Bachman and Bengio 2016).
defaults:
  - /family: baseline
  - _self_
  - override /model/encoder: independent
  - override /model/head: alternating
model:
  name: iaa
  embedding: {size: 384, dropout: 0.2, l2: 0.0001}
  encoder: {hidden: 256}
# Two validations an epoch are about the paper's 2,000 batches on CBT, and its 5,000 on CNN.
training:
  {learning_rate: 0.001, clip_norm: 5, schedule: plateau, decay: 0.8, validations_per_epoch: 2}
