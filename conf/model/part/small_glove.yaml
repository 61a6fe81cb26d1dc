# @package _global_
# GloVe's 100d vectors.
model:
  embedding:
    size: ${glove.small.size}
    vectors:
      source: ${glove.small.source}
      member: ${glove.small.member}
      spacy: ${glove.small.spacy}
