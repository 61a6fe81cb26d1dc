# @package _global_
# One budget of steps for every reader of the McR² paper, so that its ablations compare.
dataset: {glove_dropout: 0.1}
model:
  encoder: {hidden: 64}
training: {learning_rate: 0.002, max_steps: 3000, disguise: null}
