# @package _global_
# The same as bert-apart, but BERT reads the query with the document.
#   python -m reproduce train +experiment=bert-together
defaults: [bert-apart, _self_]
model:
  encoder: {together: true}
