# @package _global_
# The terms of the ablations: 64 units, with the learning rate that suits them. It goes over any
# recurrent reader, under profile=rebuilt.
model:
  encoder: {hidden: 64}
training: {learning_rate: 0.003}
