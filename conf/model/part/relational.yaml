# @package _global_
defaults: [_self_, override /model/head: relational]
model:
  needs_candidates: true
  max_candidates: 100  # comparing takes memory in proportion to the square
