# @package _global_
# One budget of steps for every reader of the McR² paper, so that its ablations compare.
dataset: {glove_dropout: 0.0}
model:
  encoder: {hidden: 48}
training: {learning_rate: 0.005, warmup: 50, max_steps: 2000, disguise: null}
