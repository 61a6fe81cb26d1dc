title: "McR² paper, Table 3: BERT as the encoder"
seeds: [1]
columns:
  cbt_cn_valid: {label: CN valid, dataset: cbt_cn, split: valid}
  cbt_ne_valid: {label: NE valid, dataset: cbt_ne, split: valid}
rows:
  mcr2_char: {label: McR² with characters, overrides: [model=mcr2_char], paper: [74.5, 79.9]}
  mcr2_bert: {label: BERT encoder, overrides: [model=mcr2_bert], paper: [79.3, 78.1]}
  roberta:
    label: RoBERTa base (beyond the paper)
    overrides: [model=roberta, +experiment=roberta]
    columns: [cbt_ne_valid]
    profiles: [rebuilt]
    differs: RoBERTa is not in the paper, and may have read the books
profiles:
  rebuilt:
    overrides:  # Table 2's runs
      mcr2_char: [model.encoder.hidden=64, training.learning_rate=0.003]
    required: [cbt_ne_valid, cbt_cn_valid]
    at_least: {roberta: {cbt_ne_valid: 86}}
