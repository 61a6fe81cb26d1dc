# @package _global_
model:
  needs_candidates: true
  max_candidates: 100  # comparing takes memory in proportion to the square
  head: {_target_: reproduce.models.heads.relational, units: 256, scale: 0.05}
