# @package _global_
# AttSum-Feat (Hoang, Wiseman and Rush 2018).
defaults:
  - /family: baseline
  - part/small_glove
  - _self_
  - override /model/encoder: featured
  - override /model/head: around_blank
model:
  name: attsum_feat
  options: {tagger: en_core_web_sm}
  embedding: {size: 256, pretrained_size: "${glove.small.size}", match_scale: null}
training: {batch_size: 64, learning_rate: 0.001, clip_norm: 10, patience: null}
