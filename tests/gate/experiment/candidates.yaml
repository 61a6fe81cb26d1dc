# @package _global_
# Each question gets up to ten of its passage's nouns to choose from.
dataset:
  glove_dropout: 0.0
  splits:
    train: {build: {candidates: 10}}
    valid: {build: {candidates: 10}}
    test: {build: {candidates: 10}}
glove:  # the embeddings are learned
  large: &none {source: null, member: null, size: 48}
  small: *none
model:
  embedding: {frozen: false, dropout: 0.0, characters: 0, spelled_both_ways: null}
training: {max_steps: 300, learning_rate: 0.005, warmup: 30}
