# @package _global_
# GPT-2 with 124M parameters (Radford et al. 2019).
defaults: [/family: pretrained, _self_]
model:
  name: gpt2
  options: {name: "hf://openai-community/gpt2"}
