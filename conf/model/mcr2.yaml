# @package _global_
# McR² with 300d vectors (Chen et al. 2020).
defaults: [/family: glove, part/fusion, part/relational, _self_]
model: {name: mcr2}
