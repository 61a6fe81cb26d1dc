# @package _global_
# The Stanford Attentive Reader as Dhingra et al. (2017) run it on CBT: no markers, and qe-comm.
defaults:
  - /family: baseline
  - part/small_glove
  - _self_
  - override /model/encoder: independent
  - override /model/head: stanford
model:
  name: stanford_pointer
  embedding: {dropout: "${dataset.glove_dropout}"}
  encoder: {hidden: 128, qe_comm: true}
training: {learning_rate: 0.0005, clip_norm: 10, schedule: halve}
