# @package _global_
# The CAS Reader, merging by max.
defaults: [cas_avg, _self_]
model:
  name: cas_max
  head: {merge: max}
