# @package _global_
# Seconds on a generated task. It proves the wiring, and nothing about accuracy.
profile_name: smoke
dataset:
  generated: true
  cas: {embedding: 16, hidden: 16}
training: {epochs: 2, learning_rate: 0.02, validations_per_epoch: 1}
glove:
  large: {source: null, member: null, size: 16}
  small: {source: null, member: null, size: 8}
