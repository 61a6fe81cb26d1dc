# @package _global_
# Attentive Reader (Hermann et al. 2015).
defaults: [/family: baseline, part/hermann, _self_, override /optimizer: rmsprop_momentum]
model:
  name: attentive
  embedding: {dropout: 0.2}
  encoder: {_target_: reproduce.models.encoders.independent, cell: lstm, hidden: 256}
  head: {_target_: reproduce.models.baselines.attentive.attentive}
training: {learning_rate: 0.00005}
