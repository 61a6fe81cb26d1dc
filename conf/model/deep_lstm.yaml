# @package _global_
# Deep LSTM Reader (Hermann et al. 2015).
defaults: [/family: baseline, part/hermann, _self_, override /optimizer: rmsprop_momentum]
model:
  name: deep_lstm
  embedding: {dropout: 0.1}
  encoder:
    {_target_: reproduce.models.baselines.deep_lstm.stacked, hidden: 256, layers: 2, memory: 500}
  head: {_target_: reproduce.models.baselines.deep_lstm.at_the_end}
training: {learning_rate: 0.0001}
