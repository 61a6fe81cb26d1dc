# @package _global_
# McR² -qe-comm.
defaults: [mcr2, _self_]
model:
  name: mcr2_no_qe
  encoder: {qe_comm: false}
