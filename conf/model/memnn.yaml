# @package _global_
# Memory Network, with window memories and self-supervision (Hill et al. 2016).
defaults:
  - /family: baseline
  - _self_
  - override /optimizer: sgd
  - override /model/encoder: windows
  - override /model/head: memories
model:
  name: memnn
  needs_candidates: true
  embedding: {size: 1500}  # five tables of 300
  loss:
    answer: null
    memory: {_target_: reproduce.models.baselines.memnn.self_supervision, weight: 32}  # a batch's sum
training: {learning_rate: 0.01, clip_norm: 1000}
for_dataset:
  cnn:
    training: {learning_rate: 0.025}
