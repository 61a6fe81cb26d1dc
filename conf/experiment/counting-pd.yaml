# @package _global_
# The most frequent word that has two characters and is not in the query, on the Chinese sets.
defaults:
  - override /dataset: pd
  - override /model: filtered_frequency
  - override /profile: rebuilt
