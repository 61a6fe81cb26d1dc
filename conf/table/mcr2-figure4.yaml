kind: case
title: "McR² paper, Figures 3 and 4: a question that needs the comparison of candidates"
seeds: [1]
columns:
  cbt_ne_test: {label: NE test, dataset: cbt_ne, split: test}
rows:
  mcr2: {label: McR², overrides: [model=mcr2]}
  mcr2_no_mr: {label: McR² -mr, overrides: [model=mcr2_no_mr]}
notes:
  - The paper's example comes from Who-did-What, which needs a licence. Ours comes from CBT.
profiles:
  rebuilt:
    runs:
      - {overrides: [+experiment=narrow]}  # Table 2's runs
