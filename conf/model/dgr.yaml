# @package _global_
# Our reconstruction of the Dependent Gated Reader (Ghaeini et al. 2018).
defaults: [ga, _self_]
model:
  name: dgr
  encoder: {dependent: true}
