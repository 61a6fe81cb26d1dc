# @package _global_
# The most frequent candidate, on NE.
defaults:
  - override /dataset: cbt_ne
  - override /model: frequency
  - override /profile: rebuilt
