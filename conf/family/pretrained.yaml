# @package _global_
# Language models that are scored without training. `model.options.name` is hf://NAME or a folder.
model: {family: pretrained, kind: pretrained}
dataset: {lowercase: false}  # they read text as it is written
