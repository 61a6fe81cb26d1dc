# @package _global_
# Gated-Attention Reader (Dhingra et al. 2017).
defaults:
  - /family: glove
  - part/small_glove
  - _self_
  - override /model/encoder: gated_hops
  - override /model/head: at_blank
model:
  name: ga
  embedding: {characters: 50, spelled_both_ways: true}
  encoder: {dropout: "${dataset.glove_dropout}"}
  head: {renormalise: true}
training: {learning_rate: 0.0005, clip_norm: 10}
for_dataset:
  cnn:
    model:
      embedding: {frozen: false, characters: 0, spelled_both_ways: null}
      encoder: {hidden: 256, dropout: 0.2, qe_comm: false}
