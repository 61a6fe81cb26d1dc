# @package _global_
# Attention Sum Reader (Kadlec et al. 2016).
defaults: [/family: cas, _self_]
model:
  name: as_reader
  head: {_target_: reproduce.models.heads.attention_sum}
