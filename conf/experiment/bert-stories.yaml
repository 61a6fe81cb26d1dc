# @package _global_
# Chinese BERT, fine-tuned under the attention sum on a sample of the stories' questions:
#   python -m reproduce train +experiment=bert-stories
defaults:
  - stories
  - _self_
  - override /dataset: pd
  - override /model: roberta
  - override /profile: rebuilt
model:
  name: bert_stories
  encoder: {preset: "hf://google-bert/bert-base-chinese"}
training: {learning_rate: 0.00005, questions: 1200, holdout: 100}
