# @package _global_
# Section 6.8 of the McR² paper on a sample of the rebuilt NE questions: BERT base, fine-tuned,
# reading document and query apart, under the relational head.
#   python -m reproduce train +experiment=bert-apart
defaults:
  - override /dataset: cbt_ne
  - override /model: mcr2_tuned
  - override /profile: rebuilt
dataset:
  splits:
    all_blanks: {source: null}  # scoring them would take over an hour
training: {questions: 2400, holdout: 100}
