# @package _global_
# Attentive Reader (Hermann et al. 2015).
defaults:
  - /family: baseline
  - part/hermann
  - _self_
  - override /optimizer: rmsprop_momentum
  - override /model/encoder: independent
  - override /model/head: attentive
model:
  name: attentive
  embedding: {dropout: 0.2}
  encoder: {cell: lstm, hidden: 256}
training: {learning_rate: 0.00005}
