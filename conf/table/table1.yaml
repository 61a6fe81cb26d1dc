kind: statistics
title: "CAS paper, Table 1: People's Daily and Children's Fairy Tale"
columns:
  pd_train: {label: PD train, dataset: pd, split: train}
  pd_valid: {label: PD valid, dataset: pd, split: valid}
  pd_test: {label: PD test, dataset: pd, split: test}
  cft_auto: {label: CFT auto, dataset: pd, split: cft_auto}
  cft_human: {label: CFT human, dataset: pd, split: cft_human}
rows:
  questions: {label: Questions, paper: [870710, 3000, 3000, 1646, 1953]}
  document_max: {label: Longest document, paper: [618, 536, 634, 318, 414]}
  query_max: {label: Longest query, paper: [502, 153, 265, 83, 92]}
  document_mean: {label: Mean document, paper: [379, 425, 410, 122, 153]}
  query_mean: {label: Mean query, paper: [38, 38, 41, 20, 20]}
  vocabulary: {label: Vocabulary, paper: [248160, null, null, null, null]}
  ceiling: {label: "Ceiling of equation 7 as printed, %"}
notes:
  - The paper gives one vocabulary for all three PD files; ours is each file's own.
