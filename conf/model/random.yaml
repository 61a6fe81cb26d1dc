# @package _global_
# A uniform guess among the options.
defaults: [/family: counting, _self_]
model: {name: random, baseline: random}
