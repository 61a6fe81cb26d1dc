# @package _global_
# Chinese BERT base, filling the blank.
defaults: [/family: pretrained, _self_]
model:
  name: bert_chinese
  options: {name: "hf://google-bert/bert-base-chinese"}
