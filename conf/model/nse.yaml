# @package _global_
# Neural Semantic Encoder with one step (Munkhdalai and Yu 2017).
defaults:
  - /family: baseline
  - _self_
  - override /model/encoder: independent
  - override /model/head: hypothesis_testing
model:
  name: nse
  embedding:
    size: ${glove.large.size}
    vectors:
      source: ${glove.large.source}
      member: ${glove.large.member}
      spacy: ${glove.large.spacy}
    dropout: 0.2
  encoder: {cell: lstm, hidden: 218}
training: {learning_rate: 0.001, clip_norm: 15, patience: 1}
for_dataset:
  cbt_cn:
    training: {learning_rate: 0.0005}
  wdw_strict: &wdw
    model:
      needs_candidates: true
      embedding: {markers: shuffled}
    training: {batch_size: 25}
  wdw_relaxed: *wdw
