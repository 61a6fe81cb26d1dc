# @package _global_
# The same layers as the AS and CAS Readers, so that only the head differs.
model:
  embedding:
    size: ${dataset.cas.embedding}
    dropout: 0.0
    l2: 0.0
  encoder:
    hidden: ${dataset.cas.hidden}
    dropout: ${dataset.cas.dropout}
