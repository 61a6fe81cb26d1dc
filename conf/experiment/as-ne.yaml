# @package _global_
# The AS Reader at the CAS paper's size on rebuilt NE.
defaults:
  - override /dataset: cbt_ne
  - override /model: as_reader
  - override /profile: rebuilt
