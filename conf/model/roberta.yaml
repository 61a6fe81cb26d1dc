# @package _global_
# RoBERTa base (Liu et al. 2019), fine-tuned under the attention sum. `model.encoder.preset` names
# another encoder.
defaults: [/family: fine_tuned, _self_, override /model/head: at_blank]
model:
  name: roberta
  encoder: {preset: "hf://FacebookAI/roberta-base"}
