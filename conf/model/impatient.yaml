# @package _global_
# Impatient Reader (Hermann et al. 2015).
defaults: [attentive, _self_]
model:
  name: impatient
  embedding: {dropout: 0.3}
  head: {_target_: reproduce.models.baselines.attentive.impatient, scale: 0.05}
