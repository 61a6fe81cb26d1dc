# @package _global_
# McR² with 100d vectors and characters.
defaults: [mcr2, part/small_glove, _self_]
model:
  name: mcr2_char
  embedding: {characters: 75}
