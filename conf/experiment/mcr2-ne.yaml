# @package _global_
# McR² at its paper's size on rebuilt NE. Its schedule and dropout were chosen on NE validation.
defaults:
  - override /dataset: cbt_ne
  - override /model: mcr2
  - override /profile: rebuilt
model:
  embedding: {dropout: 0.25}
training: {epochs: 3}
