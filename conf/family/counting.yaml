# @package _global_
# Baselines that are scored without training.
model: {}
