# @package _global_
# The LSTM language model on context and query (Hill et al. 2016).
defaults:
  - /family: baseline
  - _self_
  - override /optimizer: sgd
  - override /model/encoder: left_to_right
  - override /model/head: next_words
model:
  name: lstm_lm
  needs_candidates: true
  max_candidates: 100
  scoring_batch: 2  # each token of each filled-in query has a softmax over the words
  embedding: {size: 512}
  loss:
    answer: null
    text: {_target_: reproduce.models.baselines.language_model.running_text}
dataset: {lowercase: false}
training:
  {batch_size: 20, learning_rate: 0.5, clip_norm: 5, schedule: plateau, validations_per_epoch: 1}
