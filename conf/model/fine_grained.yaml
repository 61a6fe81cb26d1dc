# @package _global_
# The fine-grained gate (Yang et al. 2017).
defaults:
  - /family: baseline
  - part/small_glove
  - _self_
  - override /model/encoder: fine_grained
  - override /model/head: at_blank
model:
  name: fine_grained
  options: {tagger: en_core_web_sm}
  max_tokens: 4000
  embedding: {frozen: true}
  head: {renormalise: true}
training: {learning_rate: 0.0005, clip_norm: 10, schedule: halve}
