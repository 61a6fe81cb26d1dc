# @package _global_
# Deep LSTM Reader (Hermann et al. 2015).
defaults:
  - /family: baseline
  - part/hermann
  - _self_
  - override /optimizer: rmsprop_momentum
  - override /model/encoder: stacked
  - override /model/head: at_the_end
model:
  name: deep_lstm
  embedding: {dropout: 0.1}
training: {learning_rate: 0.0001}
