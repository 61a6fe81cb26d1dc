# @package _global_
# Attention-over-Attention Reader (Cui et al. 2017).
defaults: [/family: aoa, _self_]
model:
  name: aoa
  head: {_target_: reproduce.models.heads.attention_over_attention}
