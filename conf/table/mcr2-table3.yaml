title: "McR² paper, Table 3: BERT as the encoder"
seeds: [1]
columns:
  cbt_cn_valid: {label: CN valid, dataset: cbt_cn, split: valid}
  cbt_ne_valid: {label: NE valid, dataset: cbt_ne, split: valid}
  cbt_ne_test: {label: NE test, dataset: cbt_ne, split: test, profiles: [rebuilt]}
rows:
  human: {label: Humans, paper: [null, null, 81.6], profiles: [rebuilt]}
  mcr2_char: {label: McR² with characters, overrides: [model=mcr2_char], paper: [74.5, 79.9, 75.96]}
  mcr2_bert:
    label: BERT encoder
    overrides: [model=mcr2_bert]
    columns: [cbt_cn_valid, cbt_ne_valid]
    paper: [79.3, 78.1, null]
  bert_apart:
    label: BERT encoder, fine-tuned
    overrides: [model=mcr2_tuned, +experiment=bert-apart]
    columns: [cbt_ne_valid]
    profiles: [rebuilt]
    paper: [null, 78.1, null]
  bert_together:
    label: BERT, reading together (beyond the paper)
    overrides: [model=mcr2_tuned, +experiment=bert-together]
    columns: [cbt_ne_valid]
    profiles: [rebuilt]
  roberta:
    label: RoBERTa base (beyond the paper)
    overrides: [model=roberta, +experiment=roberta]
    columns: [cbt_ne_valid, cbt_ne_test]
    profiles: [rebuilt]
    differs: RoBERTa is not in the paper, and may have read the books
profiles:
  rebuilt:
    overrides:
      mcr2_char: [+experiment=narrow]  # Table 2's runs
    notes:
      - The paper's figures on NE test come from its Table 1.
    required: [cbt_ne_valid, cbt_cn_valid]
    at_least: {roberta: {cbt_ne_valid: 86}}
