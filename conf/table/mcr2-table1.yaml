title: "McR² paper, Table 1: accuracy on the Children's Book Test and Who-did-What"
seeds: [1]
columns:
  cbt_ne_valid: {label: NE valid, dataset: cbt_ne, split: valid}
  cbt_ne_test: {label: NE test, dataset: cbt_ne, split: test}
  cbt_ne_all: {label: NE all blanks, dataset: cbt_ne, split: all_blanks, profiles: [rebuilt]}
  cbt_cn_valid: {label: CN valid, dataset: cbt_cn, split: valid}
  cbt_cn_test: {label: CN test, dataset: cbt_cn, split: test}
  cbt_cn_all: {label: CN all blanks, dataset: cbt_cn, split: all_blanks, profiles: [rebuilt]}
  wdw_strict_valid: {label: Strict valid, dataset: wdw_strict, split: valid}
  wdw_strict_test: {label: Strict test, dataset: wdw_strict, split: test}
  wdw_relaxed_valid: {label: Relaxed valid, dataset: wdw_relaxed, split: valid}
  wdw_relaxed_test: {label: Relaxed test, dataset: wdw_relaxed, split: test}
rows:
  human: {label: Humans, paper: [null, 81.6, null, null, 81.6, null, null, 84.0, null, null]}
  as:
    label: AS Reader
    overrides: [model=as_reader]
    paper: [73.8, 68.6, null, 68.8, 63.4, null, null, 57.0, null, 59.0]
  iaa:
    label: IAA Reader
    overrides: [model=iaa]
    datasets: [cbt_ne, cbt_cn]
    paper: [75.2, 68.6, null, 72.1, 69.2, null, null, null, null, null]
  epireader:
    label: EpiReader
    overrides: [model=epireader]
    datasets: [cbt_ne, cbt_cn]
    paper: [75.3, 69.7, null, 71.5, 67.4, null, null, null, null, null]
  aoa:
    label: AoA Reader
    overrides: [model=aoa]
    datasets: [cbt_ne, cbt_cn]
    paper: [77.8, 72.0, null, 72.2, 69.4, null, null, null, null, null]
  ga:
    label: GA Reader
    overrides: [model=ga]
    paper: [78.5, 74.9, null, 74.4, 70.7, null, 71.61, 71.2, 72.6, 72.6]
  fine_grained:
    label: Fine-grained gate
    overrides: [model=fine_grained]
    paper: [79.1, 74.9, null, 75.3, 72.0, null, null, 71.7, null, 72.6]
  dgr:
    label: DGR (reconstructed)
    overrides: [model=dgr]
    differs: DGR is our reconstruction
    paper: [77.9, 75.4, null, 73.8, 70.7, null, 71.78, 72.0, 72.26, 72.9]
  as_ensemble:
    label: AS Reader, ensemble
    ensemble: as
    datasets: [cbt_ne, cbt_cn]
    seeds: [1, 2, 3, 4, 5]
    paper: [76.2, 71.0, null, 71.1, 68.9, null, null, null, null, null]
  epireader_ensemble:
    label: EpiReader, ensemble
    ensemble: epireader
    datasets: [cbt_ne, cbt_cn]
    seeds: [1, 2, 3, 4, 5, 6, 7]
    paper: [76.6, 71.8, null, 73.6, 70.6, null, null, null, null, null]
  iaa_ensemble:
    label: IAA Reader, ensemble
    ensemble: iaa
    datasets: [cbt_ne, cbt_cn]
    seeds: [1, 2, 3, 4, 5]
    paper: [76.9, 72.0, null, 74.1, 71.0, null, null, null, null, null]
  aoa_ensemble:
    label: AoA Reader, ensemble
    ensemble: aoa
    datasets: [cbt_ne, cbt_cn]
    seeds: [1, 2, 3, 4]
    paper: [78.9, 74.5, null, 74.7, 70.8, null, null, null, null, null]
  nse:
    label: NSE (T=1)
    overrides: [model=nse]
    paper: [76.2, 71.1, null, 72.8, 69.7, null, 65.1, 65.5, 66.4, 65.3]
  nse_gating:
    label: NSE, query gating
    overrides: [model=nse_gating]
    paper: [77.7, 72.2, null, 74.3, 71.9, null, 65.2, 65.5, 65.7, 65.4]
  nse_adaptive:
    label: NSE, adaptive
    overrides: [model=nse_adaptive]
    paper: [78.2, 73.2, null, 74.2, 71.4, null, 66.5, 66.2, 67.0, 66.7]
  attsum_feat:
    label: AttSum-Feat
    overrides: [model=attsum_feat]
    datasets: [cbt_ne]
    paper: [77.8, 72.36, null, null, null, null, null, null, null, null]
  attsum_feat_l1:
    label: AttSum-Feat + L1
    overrides: [model=attsum_feat_l1]
    datasets: [cbt_ne]
    paper: [78.40, 74.36, null, null, null, null, null, null, null, null]
  attsum_feat_l2:
    label: AttSum-Feat + L2
    overrides: [model=attsum_feat_l2]
    datasets: [cbt_ne]
    paper: [79.40, 72.40, null, null, null, null, null, null, null, null]
  mcr2_char:
    label: McR² with characters
    overrides: [model=mcr2_char]
    paper: [79.90, 75.96, null, 74.50, 72.52, null, 73.60, 73.15, 72.74, 73.24]
  mcr2:
    label: McR²
    overrides: [model=mcr2]
    paper: [79.65, 76.28, null, 75.55, 73.04, null, 75.27, 75.03, 73.80, 74.06]
profiles:
  paper:
    notes:
      - GA's figure on Relaxed valid is its own paper's. McR²'s table prints 72.16.
  rebuilt:
    # AS, GA and McR² have their papers' sizes on NE. The others share their runs with Tables 2
    # and 4, and with equal-budget, which is the fair comparison.
    runs:
      - rows: [aoa, dgr, mcr2_char, as_ensemble]
        datasets: [cbt_ne]
        overrides: [+experiment=narrow]
      - rows: [iaa, epireader, fine_grained, nse, nse_gating, nse_adaptive, aoa_ensemble]
        overrides: [model.family=equal]
      - {rows: [attsum_feat, attsum_feat_l1, attsum_feat_l2], overrides: [model.family=equal]}
      - {rows: [epireader], overrides: [model.loss.ranking.weight=1]}
      - {datasets: [cbt_cn], overrides: [+experiment=narrow]}
      - {rows: [ga], datasets: [cbt_ne], overrides: [+experiment=ga-ne]}
      - {rows: [mcr2], datasets: [cbt_ne], overrides: [+experiment=mcr2-ne]}
      - {rows: [as_ensemble], seeds: [1, 2, 3]}
      - {rows: [epireader_ensemble, iaa_ensemble, aoa_ensemble], seeds: [1, 2]}
    required: [cbt_ne_valid, cbt_ne_test]
    at_least: {mcr2: {cbt_ne_valid: 79}, ga: {cbt_ne_valid: 77.5}}
    missed: [mcr2]
