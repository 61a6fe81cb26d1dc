# @package _global_
# Sweeps three learning rates, with two seeds each, on the demo's text:
#   python -m reproduce train +experiment=learning-rates
defaults:
  - override /profile: demo
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      training.learning_rate: 0.003,0.01,0.03
      seed: 1,2
