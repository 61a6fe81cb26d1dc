# @package _global_
defaults: [rebuilt_cbt_ne, _self_]
dataset:
  splits:
    valid:
      member: CBTest/data/cbt_valid.txt
      questions: null
      differs: questions rebuilt from the official validation books
      build: {recipe: english, kinds: [CN], sample: 2000}
    test:
      member: CBTest/data/cbt_test.txt
      questions: null
      differs: questions rebuilt from the official test books
      build: {recipe: english, kinds: [CN], sample: 2500}
