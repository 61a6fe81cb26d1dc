# @package _global_
# mcr2_bert with the settings of a short run.
defaults: [/family: fine_tuned, part/relational, _self_]
model:
  name: mcr2_tuned
  encoder: {together: false, scaled: false}
