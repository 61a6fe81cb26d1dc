# @package _global_
defaults:
  - _self_
  - optional /profile/part: ${profile}_fusion
model:
  max_tokens: 4000  # self-matching takes memory in proportion to the square
  encoder:
    _target_: reproduce.models.encoders.fusion
    qe_comm: true
    shared: false
    gate: false
    mask_diagonal: false
