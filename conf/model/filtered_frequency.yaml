# @package _global_
# The most frequent word of two or more characters that is not in the query.
defaults: [/family: counting, _self_]
model: {name: filtered_frequency, baseline: filtered_frequency}
