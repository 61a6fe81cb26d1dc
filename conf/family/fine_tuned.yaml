# @package _global_
# A pretrained encoder that is fine-tuned, with settings for a short run. No paper has these.
model:
  family: fine_tuned
  kind: bert
  scoring_batch: 1
  encoder:
    _target_: reproduce.models.bert.bert_encoder
    fine_tune: true
    together: true
    scaled: true
    frozen_pieces: true
    dropout: 0.0
dataset: {lowercase: false}  # its own tokeniser folds case, if it was trained so
