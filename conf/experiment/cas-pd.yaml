# @package _global_
# The CAS Reader on rebuilt People's Daily, with pretrained vectors.
defaults:
  - override /dataset: pd
  - override /model: cas_avg
  - override /profile: rebuilt
