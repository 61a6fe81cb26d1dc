# @package _global_
# Stanford Attentive Reader (Chen, Bolton and Manning 2016), in the version that the CAS paper
# quotes. The authors' code has model.encoder.cell=gru and model.embedding.markers=appearance.
defaults:
  - /family: baseline
  - part/small_glove
  - _self_
  - override /optimizer: sgd
  - override /model/encoder: independent
  - override /model/head: stanford
model:
  name: stanford_ar
  needs_candidates: true
  embedding: {dropout: 0.2, markers: own}
  encoder: {cell: lstm, hidden: 128}
dataset: {shortlist: 50000}
training: {learning_rate: 0.1, clip_norm: 10, epochs: 30, patience: null}
