# @package _global_
# The CAS paper's section 4.1. Its Table 2 is each dataset's `cas` entry.
defaults: [_self_, override /model/encoder: independent]
model:
  family: cas
  embedding:
    size: ${dataset.cas.embedding}
  encoder:
    hidden: ${dataset.cas.hidden}
    dropout: ${dataset.cas.dropout}
training: {learning_rate: 0.0005, clip_norm: 10}
