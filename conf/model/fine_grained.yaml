# @package _global_
# The fine-grained gate (Yang et al. 2017).
defaults: [/family: baseline, part/small_glove, _self_]
model:
  name: fine_grained
  kind: tagged
  options: {tagger: en_core_web_sm}
  max_tokens: 4000
  embedding: {frozen: true}
  encoder: {_target_: reproduce.models.baselines.fine_grained.fine_grained, hidden: 128, hops: 2}
  head: {_target_: reproduce.models.heads.at_blank, renormalise: true}
training: {learning_rate: 0.0005, clip_norm: 10, schedule: halve}
