# @package _global_
# McR² at 64 units, trained on every name and common noun of CBT's training books:
#   python -m reproduce train +experiment=names-and-nouns
defaults:
  - narrow
  - _self_
  - override /dataset: cbt_ne
  - override /model: mcr2
  - override /profile: rebuilt
dataset:
  splits:
    train:
      expected: {questions: 300000}
      build: {kinds: [NE, CN]}
