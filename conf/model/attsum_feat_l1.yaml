# @package _global_
# AttSum-Feat that also learns which earlier name is about to be repeated.
defaults: [attsum_feat, _self_]
model:
  name: attsum_feat_l1
  head: {repeats: true}
  loss:
    repeats: {_target_: reproduce.models.baselines.attsum_feat.repeated_name, weight: 0.5}
