# @package _global_
# The CAS Reader at its paper's size on rebuilt NE.
defaults:
  - override /dataset: cbt_ne
  - override /model: cas_avg
  - override /profile: rebuilt
