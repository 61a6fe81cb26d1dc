kind: lengths
title: "McR² paper, Figure 2: accuracy by query and document length"
seeds: [1]
columns:
  cbt_ne_test: {label: NE test, dataset: cbt_ne, split: test}
rows:
  mcr2: {label: McR², overrides: [model=mcr2]}
  dgr: {label: DGR (reconstructed), overrides: [model=dgr], differs: DGR is our reconstruction}
profiles:
  rebuilt:
    runs:
      - {overrides: [+experiment=narrow]}  # Table 2's runs
