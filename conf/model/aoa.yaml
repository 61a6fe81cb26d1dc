# @package _global_
# Attention-over-Attention Reader (Cui et al. 2017).
defaults: [/family: aoa, _self_, override /model/head: attention_over_attention]
model: {name: aoa}
