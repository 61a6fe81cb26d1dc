# @package _global_
# The CAS Reader, merging by sum.
defaults: [cas_avg, _self_]
model:
  name: cas_sum
  head: {merge: sum}
