# @package _global_
# In every profile, the family `fine_tuned` has its own schedule.
for_family:
  fine_tuned:
    training:
      batch_size: 8
      micro_batch: 1  # a question at a time needs no padding
      learning_rate: 0.00005
      head_learning_rate: 0.001
      schedule: linear
      warmup: 40
      clip_norm: 1
      epochs: 1
      patience: null
      validations_per_epoch: 1
      disguise: null
      lazy_embedding: false
      among_candidates: true
      precision: auto
