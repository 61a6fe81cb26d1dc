# @package _global_
# A pretrained encoder that is fine-tuned, with settings for a short run. No paper has these.
defaults: [_self_, override /model/encoder: pretrained]
model:
  family: fine_tuned
  scoring_batch: 1
  encoder:
    together: true
    scaled: true
    frozen_pieces: true
    dropout: 0.0
dataset: {lowercase: false}  # its own tokeniser folds case, if it was trained so
