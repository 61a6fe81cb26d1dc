# @package _global_
# BERT base (Devlin et al. 2019), filling the blank.
defaults: [/family: pretrained, _self_]
model:
  name: bert
  options:
    name: "hf://google-bert/bert-base-uncased"
    precision: auto  # bfloat16 where the CPU has it
    revision: 2  # of how a masked model is asked; raising it makes a new run
