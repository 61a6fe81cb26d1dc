# Every argument of our encoders, heads, loss terms and optimiser, by the function's name, with its
# default. A model's file goes over these. `???` marks one that the file must give.

# Encoders
independent: {hidden: "???", dropout: 0.0, cell: gru, qe_comm: false}
fusion: {hidden: "???", qe_comm: true, shared: false, gate: false, mask_diagonal: false}
gated_hops: {hidden: "???", hops: 2, dependent: false, dropout: 0.0, qe_comm: true}
bert_encoder:
  {preset: "???", fine_tune: false, together: false, scaled: false, frozen_pieces: false, dropout: null}
featured: {hidden: "???", dropout: 0.0}
fine_grained: {hidden: "???", hops: 2, dropout: 0.0, keep_tags: true, query_term: true, lemmas: true}
left_to_right: {hidden: "???"}
stacked: {hidden: "???", layers: 2, memory: null}
windows: {hidden: null}

# Heads
attention_sum: {}
at_blank: {renormalise: false}
consensus: {merge: avg, reading: attentions}
attention_over_attention: {}
relational: {units: 256, scale: 0.05, dropout: 0.0}
alternating: {steps: 8, dropout: 0.0}
around_blank: {repeats: false, order: false}
at_the_end: {}
attentive: {}
hypothesis_testing: {steps: 1, halting: gating}
impatient: {scale: "???"}
memories: {}
next_words: {words: "???", others: "???"}
reasoned: {proposals: 5, filters: 16, units: 32, l2: 0.001}
stanford: {}

# Loss terms
likelihood: {}
extraction: {}
name_order: {}
ranking: {margin: 0.04}
repeated_name: {}
running_text: {}
self_supervision: {}

# The optimiser
Adam: {beta_1: 0.9, beta_2: 0.999, epsilon: 1.0e-08}
