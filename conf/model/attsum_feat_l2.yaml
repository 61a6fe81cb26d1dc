# @package _global_
# AttSum-Feat that also learns the coming name's rank by first appearance.
defaults: [attsum_feat, _self_]
model:
  name: attsum_feat_l2
  head: {order: true}
  loss:
    order: {_target_: reproduce.models.baselines.attsum_feat.name_order, weight: 0.5}
