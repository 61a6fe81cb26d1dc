# @package _global_
# Training questions rebuilt from public text, and settings for two cores. The files
# profile/dataset/rebuilt_* and profile/family/rebuilt_* hold the rest.
profile_name: rebuilt
training:
  schedule: linear
  patience: null
  lazy_embedding: true
glove:
  large: {member: glove.6B.50d.txt, size: 50}
  small: {member: glove.6B.50d.txt, size: 50}
