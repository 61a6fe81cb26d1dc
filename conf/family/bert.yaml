# @package _global_
defaults: [_self_, override /model/encoder: pretrained]
model:
  family: bert
# The table reports validation sets, so checkpoints are chosen on training questions.
# Two of CBT's longest documents are eight segments, which fine-tuning should fit in 16 GB.
training: {learning_rate: 0.00002, clip_norm: 1, holdout: 2000, micro_batch: 2}
