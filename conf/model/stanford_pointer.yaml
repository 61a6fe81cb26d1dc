# @package _global_
# The Stanford Attentive Reader as Dhingra et al. (2017) run it on CBT: no markers, and qe-comm.
defaults: [/family: baseline, part/small_glove, _self_]
model:
  name: stanford_pointer
  embedding: {dropout: "${dataset.glove_dropout}"}
  encoder: {_target_: reproduce.models.encoders.independent, hidden: 128, qe_comm: true}
  head: {_target_: reproduce.models.baselines.stanford.stanford}
training: {learning_rate: 0.0005, clip_norm: 10, schedule: halve}
