# @package _global_
# EpiReader (Trischler et al. 2016).
defaults:
  - /family: baseline
  - _self_
  - override /model/encoder: independent
  - override /model/head: reasoned
model:
  name: epireader
  needs_candidates: true
  scoring_batch: 16
  embedding: {size: 300}
  encoder: {hidden: 128}
  loss:
    answer: {_target_: reproduce.models.baselines.epireader.extraction}
    ranking: {_target_: reproduce.models.baselines.epireader.ranking, weight: 50}
training: {learning_rate: 0.001}
for_dataset:
  cbt_cn:
    model:
      head: {filters: 32}
  cnn:
    model:
      embedding: {size: 384}
      encoder: {hidden: 256}
      head: {proposals: 10, filters: 32}
    training: {micro_batch: 8}  # the Reasoner reads the document once for each entity
