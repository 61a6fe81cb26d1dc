# @package _global_
# McR² -mr: attention sum in place of relational reasoning.
defaults: [/family: glove, part/fusion, _self_, override /model/head: at_blank]
model: {name: mcr2_no_mr}
