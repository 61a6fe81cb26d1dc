# @package _global_
defaults: [_self_, override /model/encoder: fusion]
model:
  max_tokens: 4000  # self-matching takes memory in proportion to the square
  embedding: {dropout: 0.1}  # the paper gives no rate
