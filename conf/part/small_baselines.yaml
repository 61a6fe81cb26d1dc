# @package _global_
# For the small profiles: the baselines get the AS Reader's sizes, learned embeddings, and Adam.
for_family:
  baseline:
    model:
      embedding:
        size: ${dataset.cas.embedding}
        vectors: {source: null, member: null, spacy: null}
        frozen: false
        dropout: 0.0
        l2: 0.0
      encoder: {hidden: "${dataset.cas.hidden}"}
    optimizer: adam
    training: {batch_size: 32}
