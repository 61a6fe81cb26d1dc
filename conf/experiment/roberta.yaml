# @package _global_
# RoBERTa base, fine-tuned on a sample of the rebuilt NE questions:
#   python -m reproduce train +experiment=roberta
defaults:
  - override /dataset: cbt_ne
  - override /model: roberta
  - override /profile: rebuilt
dataset:
  splits:
    all_blanks: {source: null}  # scoring them would take over an hour
training: {questions: 3600, holdout: 100}
