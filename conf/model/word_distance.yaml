# @package _global_
# Hill et al.'s word-distance baseline.
defaults: [/family: counting, _self_]
model: {name: word_distance, baseline: word_distance}
