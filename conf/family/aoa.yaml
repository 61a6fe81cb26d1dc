# @package _global_
# The AoA Reader's usual settings.
defaults: [_self_, override /model/encoder: independent]
model:
  family: aoa
  embedding: {size: 384, dropout: 0.1, l2: 0.0001}
  encoder: {hidden: 256}
training: {learning_rate: 0.001, clip_norm: 5}
