# What a stored run means when it does not mention a setting or an argument. Anything not listed
# here is then off. These are not today's defaults, and no value here may ever change: stored runs
# are found by them, and those of format 2 were named by them.
#
# A new setting that is not off by default, or a new argument, needs a line with the value that
# earlier runs had in effect. Otherwise they are no longer found.
settings:
  dataset: {name: unnamed}
  model:
    kind: neural
    embedding: {size: 1}
    loss:
      answer: {_target_: reproduce.models.losses.likelihood}
  optimizer: {_target_: reproduce.models.optimizers.Adam}
  training:
    batch_size: 32
    learning_rate: 0.001
    schedule: constant
    clip_norm: 10
    epochs: 10
    validations_per_epoch: 4

arguments:
  Adam: {beta_1: 0.9, beta_2: 0.999, epsilon: 1.0e-08}
  alternating: {steps: 8, dropout: 0.0}
  around_blank: {repeats: false, order: false}
  at_blank: {renormalise: false}
  bert_encoder: {fine_tune: false, together: false, scaled: false, frozen_pieces: false, dropout: null}
  consensus: {merge: avg, reading: attentions}
  featured: {dropout: 0.0}
  fine_grained: {hops: 2, dropout: 0.0, keep_tags: true, query_term: true, lemmas: true}
  fusion: {qe_comm: true, shared: false, gate: false, mask_diagonal: false}
  gated_hops: {hops: 2, dependent: false, dropout: 0.0, qe_comm: true}
  hypothesis_testing: {steps: 1, halting: gating}
  independent: {dropout: 0.0, cell: gru, qe_comm: false}
  ranking: {margin: 0.04}
  reasoned: {proposals: 5, filters: 16, units: 32, l2: 0.001}
  relational: {units: 256, scale: 0.05, dropout: 0.0}
  stacked: {layers: 2, memory: null}
  windows: {hidden: null}
