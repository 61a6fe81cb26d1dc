# @package _global_
# Consensus Attention Sum Reader (Cui et al. 2016).
defaults: [/family: cas, _self_, override /model/head: consensus]
model: {name: cas_avg}
