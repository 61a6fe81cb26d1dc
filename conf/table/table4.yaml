title: "CAS paper, Table 4: accuracy on CNN and the Children's Book Test"
statistics: table3
columns:
  cnn_valid: {label: CNN valid, dataset: cnn, split: valid}
  cnn_test: {label: CNN test, dataset: cnn, split: test}
  cbt_ne_valid: {label: NE valid, dataset: cbt_ne, split: valid}
  cbt_ne_test: {label: NE test, dataset: cbt_ne, split: test}
  cbt_ne_all: {label: NE all blanks, dataset: cbt_ne, split: all_blanks, profiles: [rebuilt]}
  cbt_cn_valid: {label: CN valid, dataset: cbt_cn, split: valid}
  cbt_cn_test: {label: CN test, dataset: cbt_cn, split: test}
  cbt_cn_all: {label: CN all blanks, dataset: cbt_cn, split: all_blanks, profiles: [rebuilt]}
rows:
  deep_lstm:
    label: Deep LSTM Reader
    overrides: [model=deep_lstm]
    datasets: [cnn]
    seeds: [1]
    differs: &hermann plain LSTMs, and a softmax over the document's entities alone
    paper: [55.0, 57.0, null, null, null, null, null, null]
  attentive:
    label: Attentive Reader
    overrides: [model=attentive]
    datasets: [cnn]
    seeds: [1]
    differs: *hermann
    paper: [61.6, 63.0, null, null, null, null, null, null]
  impatient:
    label: Impatient Reader
    overrides: [model=impatient]
    datasets: [cnn]
    seeds: [1]
    differs: *hermann
    paper: [61.8, 63.8, null, null, null, null, null, null]
  human: {label: Humans, paper: [null, null, null, 81.6, null, null, 81.6, null]}
  lstm:
    label: LSTMs
    overrides: [model=lstm_lm]
    datasets: [cbt_ne, cbt_cn]
    seeds: [1]
    differs: the language model learns from stretches of the training documents
    paper: [null, null, 51.2, 41.8, null, 62.6, 56.0, null]
  memnn:
    label: MemNN
    overrides: [model=memnn]
    seeds: [1]
    differs: MemNN learns from one type of question
    paper: [63.4, 66.8, 70.4, 66.6, null, 64.2, 63.0, null]
  stanford_ar:
    label: Stanford AR
    overrides: [model=stanford_ar]
    datasets: [cnn]
    seeds: [1]
    paper: [72.4, 72.4, null, null, null, null, null, null]
  as: {label: AS Reader, overrides: [model=as_reader], paper: [68.6, 69.5, 73.8, 68.6, null, 68.8, 63.4, null]}
  cas_avg:
    label: CAS Reader (avg)
    overrides: [model=cas_avg]
    paper: [68.2, 70.0, 74.2, 69.2, null, 68.2, 65.7, null]
  aoa: {label: AoA Reader, overrides: [model=aoa], datasets: [cbt_ne], seeds: [1]}
  as_ensemble: {label: "AS Reader, ensemble", ensemble: as, datasets: [cbt_ne]}
  cas_avg_ensemble: {label: "CAS Reader (avg), ensemble", ensemble: cas_avg, datasets: [cbt_ne]}
  frequency: {label: Most frequent candidate, overrides: [model=frequency]}
  word_distance: {label: Word distance, overrides: [model=word_distance]}
profiles:
  rebuilt:
    seeds: [1]
    runs:
      - {rows: [aoa, as_ensemble, cas_avg_ensemble], overrides: [+experiment=narrow]}
      - {rows: [as_ensemble, cas_avg_ensemble], seeds: [1, 2, 3]}
      - {rows: [as, cas_avg], datasets: [cbt_cn], seeds: [1, 2, 3]}
      - {rows: [as, cas_avg, lstm, memnn], datasets: [cbt_cn], overrides: [+experiment=narrow]}
      - {rows: [lstm, memnn], overrides: [model.family=equal]}  # on NE, the runs of equal-budget
    required: [cbt_ne_valid, cbt_ne_test]
    at_least: {as: {cbt_ne_valid: 72}, cas_avg: {cbt_ne_valid: 72}}
    skip: &cnn
      cnn: CNN cannot be rebuilt from public text; profile=paper runs on the official archive.
  demo:
    skip: {<<: *cnn, cbt_ne: &demo The demo has Chinese text only., cbt_cn: *demo}
  smoke: {seeds: [1, 2]}
