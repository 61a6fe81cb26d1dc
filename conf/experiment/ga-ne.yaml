# @package _global_
# The GA Reader at its paper's size on rebuilt NE. Its schedule and dropout were chosen on NE
# validation.
defaults:
  - override /dataset: cbt_ne
  - override /model: ga
  - override /profile: rebuilt
dataset: {glove_dropout: 0.2}
training: {epochs: 2}
