# A larger, noisier training set, with the same validation and test sets.
defaults: [wdw_strict, _self_]
name: wdw_relaxed
splits:
  train: {member: who_did_what/Relaxed/train.xml, questions: 185978}
