# @package _global_
# NSE with query gating.
defaults: [nse, _self_]
model:
  name: nse_gating
  head: {steps: 12, halting: gating}
