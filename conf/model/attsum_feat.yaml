# @package _global_
# AttSum-Feat (Hoang, Wiseman and Rush 2018).
defaults: [/family: baseline, part/small_glove, _self_]
model:
  name: attsum_feat
  kind: tagged
  options: {tagger: en_core_web_sm}
  embedding: {size: 256, pretrained_size: "${glove.small.size}", match_scale: null}
  encoder: {_target_: reproduce.models.baselines.attsum_feat.featured, hidden: 256, dropout: 0.2}
  head: {_target_: reproduce.models.baselines.attsum_feat.around_blank}
training: {batch_size: 64, learning_rate: 0.001, clip_norm: 10, patience: null}
