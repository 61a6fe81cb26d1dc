title: Pretrained language models, with no training, beside trained readers
seeds: [1]
columns:
  cbt_ne_valid: {label: NE valid, dataset: cbt_ne, split: valid}
  cft_human: {label: CFT human, dataset: pd, split: cft_human}
rows:
  gpt2: {label: GPT-2 (124M), overrides: [model=gpt2], datasets: [cbt_ne], paper: [83.4, null]}
  bert: {label: BERT base, overrides: [model=bert], datasets: [cbt_ne]}
  bert_chinese: {label: Chinese BERT base, overrides: [model=bert_chinese], datasets: [pd]}
  mcr2: {label: McR², overrides: [model=mcr2], datasets: [cbt_ne], paper: [79.65, null]}
  cas_avg: {label: CAS Reader (avg), overrides: [model=cas_avg], paper: [74.2, 35.0]}
notes:
  - >-
    These models may have read the books and tales. GPT-2's authors report validation alone, because
    their training text holds a test book; its figure is quoted from Radford et al. 2019, Table 3.
profiles:
  rebuilt:
    required: [cbt_ne_valid, cft_human]
    runs:
      - {rows: [mcr2], overrides: [+experiment=mcr2-ne]}
      - {datasets: [pd], seeds: [1, 2, 3]}
    at_least: {bert_chinese: {cft_human: 55}}
