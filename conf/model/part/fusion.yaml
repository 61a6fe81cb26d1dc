# @package _global_
model:
  max_tokens: 4000  # self-matching takes memory in proportion to the square
  embedding: {dropout: 0.1}  # the paper gives no rate
  encoder:
    _target_: reproduce.models.encoders.fusion
    qe_comm: true
    shared: true
    gate: false
    mask_diagonal: true
