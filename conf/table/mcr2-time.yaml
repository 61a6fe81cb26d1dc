kind: time
title: "McR² paper, section 6.7: time of a training step"
columns:
  cbt_ne: {label: "Step on CBT-NE, relative to McR²", dataset: cbt_ne, split: valid}
rows:
  mcr2: {label: McR², overrides: [model=mcr2], paper: [1.0]}
  mcr2_no_fus:
    label: McR² -fus
    overrides: [model=mcr2_no_fus]
    differs: -fus uses our reconstruction of DGR
    paper: [1.875]
notes:
  - The paper's 24 and 45 seconds a batch name no hardware, so only their ratio can be compared.
