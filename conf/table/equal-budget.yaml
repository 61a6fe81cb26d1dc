kind: costs
title: Every trained reader on equal terms
seeds: [1]
versus: as
overrides: [model.family=equal]  # conf/part/equal.yaml
columns:
  cbt_ne_valid: {label: NE valid, dataset: cbt_ne, split: valid}
  cbt_ne_test: {label: NE test, dataset: cbt_ne, split: test}
  cbt_ne_all: {label: NE all blanks, dataset: cbt_ne, split: all_blanks, profiles: [rebuilt]}
rows:
  as: {label: AS Reader, overrides: [model=as_reader]}
  cas_avg: {label: CAS Reader (avg), overrides: [model=cas_avg]}
  cas_max: {label: CAS Reader (max), overrides: [model=cas_max]}
  aoa: {label: AoA Reader, overrides: [model=aoa]}
  ga: {label: GA Reader, overrides: [model=ga]}
  dgr:
    label: DGR (reconstructed)
    overrides: [model=dgr]
    differs: DGR is our reconstruction
  mcr2: {label: McR², overrides: [model=mcr2]}
  deep_lstm:
    label: Deep LSTM Reader
    overrides: [model=deep_lstm]
    differs: &markers markers on CBT are our adaptation
  attentive:
    label: Attentive Reader
    overrides: [model=attentive]
    differs: *markers
  impatient:
    label: Impatient Reader
    overrides: [model=impatient]
    differs: *markers
  lstm: {label: LSTMs, overrides: [model=lstm_lm]}
  memnn: {label: MemNN, overrides: [model=memnn]}
  stanford_ar:
    label: Stanford AR
    overrides: [model=stanford_ar]
    differs: *markers
  stanford_pointer: {label: "Stanford AR, pointing", overrides: [model=stanford_pointer]}
  iaa: {label: IAA Reader, overrides: [model=iaa]}
  epireader: {label: EpiReader, overrides: [model=epireader]}
  fine_grained: {label: Fine-grained gate, overrides: [model=fine_grained]}
  nse: {label: NSE (T=1), overrides: [model=nse]}
  nse_gating: {label: "NSE, query gating", overrides: [model=nse_gating]}
  nse_adaptive: {label: "NSE, adaptive", overrides: [model=nse_adaptive]}
  attsum_feat: {label: AttSum-Feat, overrides: [model=attsum_feat]}
  attsum_feat_l1: {label: AttSum-Feat + L1, overrides: [model=attsum_feat_l1]}
  attsum_feat_l2: {label: AttSum-Feat + L2, overrides: [model=attsum_feat_l2]}
notes:
  - >-
    Every reader has the same questions, frozen vectors, width, optimiser and steps. So this shows
    which learns soonest, which may not end highest. Only EpiReader, LSTMs, Deep LSTM and Impatient
    have a setting of their own that was chosen on NE validation.
profiles:
  rebuilt:
    overrides:
      epireader: [model.loss.ranking.weight=1]  # see docs/readers.md
    notes:
      - The training questions, and the set of all blanks, are rebuilt from CBT's books.
      - The committed runs shared a GPU with up to 17 others, so their minutes are rough.
    required: [cbt_ne_valid, cbt_ne_test]
    missed: [deep_lstm]
    at_least:
      as: &pointer {cbt_ne_valid: 66}
      cas_avg: *pointer
      cas_max: *pointer
      aoa: *pointer
      ga: *pointer
      dgr: *pointer
      mcr2: *pointer
      stanford_pointer: *pointer
      iaa: *pointer
      epireader: *pointer
      fine_grained: *pointer
      nse: *pointer
      nse_gating: *pointer
      nse_adaptive: *pointer
      attsum_feat: *pointer
      attsum_feat_l1: *pointer
      attsum_feat_l2: *pointer
      memnn: {cbt_ne_valid: 60}
      lstm: &counting {cbt_ne_valid: 42.8}  # ten points over the most frequent candidate
      deep_lstm: *counting
      attentive: *counting
      impatient: *counting
      stanford_ar: *counting
