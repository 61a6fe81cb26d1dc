# @package _global_
# Consensus Attention Sum Reader (Cui et al. 2016).
defaults: [/family: cas, _self_]
model:
  name: cas_avg
  head:
    _target_: reproduce.models.heads.consensus
    merge: avg
    reading: attentions  # of equation 7: attentions, scores or printed
