# @package _global_
model:
  embedding: {dropout: 0.05}
  encoder: {hidden: 12}
