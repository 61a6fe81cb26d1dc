# @package _global_
# McR² -fus: the reconstructed DGR's hops in place of the fusion encoder.
# It keeps McR²'s dropout on the embeddings, and has none between the hops.
defaults: [/family: glove, part/relational, _self_, override /model/encoder: gated_hops]
model:
  name: mcr2_no_fus
  embedding: {dropout: 0.1}
  encoder: {dependent: true}
