# @package _global_
# Attention Sum Reader (Kadlec et al. 2016).
defaults: [/family: cas, _self_, override /model/head: attention_sum]
model: {name: as_reader}
