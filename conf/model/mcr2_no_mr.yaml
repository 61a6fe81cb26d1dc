# @package _global_
# McR² -mr: attention sum in place of relational reasoning.
defaults: [/family: glove, part/fusion, _self_]
model:
  name: mcr2_no_mr
  head: {_target_: reproduce.models.heads.at_blank, renormalise: false}
