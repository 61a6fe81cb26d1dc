# @package _global_
# `model.family=equal` gives any Keras reader the terms of the table `equal-budget`.
for_family:
  equal:
    dataset: {shortlist: null, glove_dropout: 0.1}
    model:
      embedding:
        size: ${glove.large.size}
        vectors:
          source: ${glove.large.source}
          member: ${glove.large.member}
          spacy: ${glove.large.spacy}
        pretrained_size: null
        match_scale: true
        frozen: true
        dropout: 0.0
        l2: 0.0
      encoder: {hidden: 64}
    optimizer: adam
    training:
      questions: 48000
      epochs: 1
      batch_size: 32
      learning_rate: 0.004
      schedule: linear
      decay: null
      warmup: 50
      clip_norm: 5
      patience: null
      validations_per_epoch: 2
      lazy_embedding: true
      disguise: 0.1
      among_candidates: true
      precision: float32
