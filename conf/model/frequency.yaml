# @package _global_
# The most frequent candidate, or word, of the document.
defaults: [/family: counting, _self_]
model: {name: frequency, baseline: frequency}
