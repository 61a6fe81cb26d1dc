# @package _global_
# NSE with adaptive computation.
defaults: [nse, _self_]
model:
  name: nse_adaptive
  head: {steps: 12, halting: adaptive}
