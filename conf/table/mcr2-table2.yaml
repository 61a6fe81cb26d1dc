title: "McR² paper, Table 2: ablations"
seeds: [1]
versus: mcr2
columns:
  cbt_cn_valid: {label: CN valid, dataset: cbt_cn, split: valid}
  cbt_cn_test: {label: CN test, dataset: cbt_cn, split: test}
  cbt_cn_all: {label: CN all blanks, dataset: cbt_cn, split: all_blanks, profiles: [rebuilt]}
  cbt_ne_valid: {label: NE valid, dataset: cbt_ne, split: valid}
  cbt_ne_test: {label: NE test, dataset: cbt_ne, split: test}
  cbt_ne_all: {label: NE all blanks, dataset: cbt_ne, split: all_blanks, profiles: [rebuilt]}
rows:
  mcr2: {label: McR², overrides: [model=mcr2], paper: [75.55, 73.04, null, 79.65, 76.28, null]}
  mcr2_no_mr: {label: McR² -mr, overrides: [model=mcr2_no_mr], paper: [74.45, 72.0, null, 78.55, 74.24, null]}
  mcr2_no_fus:
    label: McR² -fus
    overrides: [model=mcr2_no_fus]
    differs: -fus has the hops of our reconstruction of DGR, without DGR's dropout
    paper: [74.65, 72.32, null, 78.40, 75.68, null]
  mcr2_update:
    {label: McR² update, overrides: [model=mcr2_update], paper: [73.65, 70.28, null, 78.65, 74.36, null]}
  mcr2_no_qe:
    {label: McR² -qe-comm, overrides: [model=mcr2_no_qe], paper: [75.15, 72.16, null, 79.05, 75.48, null]}
  mcr2_char:
    label: McR² with characters
    overrides: [model=mcr2_char]
    seeds: [1]
    paper: [74.50, 72.52, null, 79.90, 75.96, null]
  ga: {label: GA Reader, overrides: [model=ga], paper: [74.4, 70.7, null, 78.5, 74.9, null]}
  dgr:
    label: DGR (reconstructed)
    overrides: [model=dgr]
    differs: DGR is our reconstruction
    paper: [73.8, 70.7, null, 77.9, 75.4, null]
notes:
  - The paper's figures for the last three rows come from its Table 1.
profiles:
  rebuilt:
    runs:
      - {overrides: [+experiment=narrow], seeds: [1, 2, 3]}  # one width and one epoch for every row
      - {datasets: [cbt_cn], seeds: [1, 2]}
      - {rows: [mcr2_char], seeds: [1]}
    required: [cbt_ne_valid, cbt_ne_test]
    at_least:
      mcr2: &target {cbt_ne_valid: 72}
      mcr2_no_mr: *target
      mcr2_no_fus: *target
      mcr2_update: *target
      mcr2_no_qe: *target
