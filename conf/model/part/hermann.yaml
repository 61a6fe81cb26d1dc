# @package _global_
# What Hermann et al.'s (2015) three readers share.
model:
  needs_candidates: true
  embedding: {size: 256, markers: shuffled}
training: {clip_norm: 10}
