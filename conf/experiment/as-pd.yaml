# @package _global_
# The AS Reader on rebuilt People's Daily, with pretrained vectors.
defaults:
  - override /dataset: pd
  - override /model: as_reader
  - override /profile: rebuilt
