# @package _global_
# McR² update: the GloVe vectors train too.
defaults: [mcr2, _self_]
model:
  name: mcr2_update
  embedding: {frozen: false}
