# @package _global_
# Chinese BERT base, filling the blank.
defaults: [/family: pretrained, _self_]
model:
  name: bert_chinese
  options:
    name: "hf://google-bert/bert-base-chinese"
    precision: auto  # bfloat16 where the CPU has it
    revision: 2  # of how a masked model is asked; raising it makes a new run
