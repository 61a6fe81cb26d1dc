# @package _global_
# Impatient Reader (Hermann et al. 2015).
defaults: [attentive, _self_, override /model/head: impatient]
model:
  name: impatient
  embedding: {dropout: 0.3}
