# @package _global_
# Both make the encoder learn sooner, which counts in a short run.
model:
  encoder: {shared: true, mask_diagonal: true}
