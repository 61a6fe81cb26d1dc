# @package _global_
# The LSTM language model on context and query (Hill et al. 2016).
defaults: [/family: baseline, _self_, override /optimizer: sgd]
model:
  name: lstm_lm
  needs_candidates: true
  max_candidates: 100
  scoring_batch: 2  # each token of each filled-in query has a softmax over the words
  embedding: {size: 512}
  encoder: {_target_: reproduce.models.baselines.language_model.left_to_right, hidden: 512}
  head: {_target_: reproduce.models.baselines.language_model.next_words, words: 30000, others: 50}
  loss:
    answer: null
    text: {_target_: reproduce.models.baselines.language_model.running_text}
dataset: {lowercase: false}
training:
  {batch_size: 20, learning_rate: 0.5, clip_norm: 5, schedule: plateau, validations_per_epoch: 1}
