title: "CAS paper, Table 5: accuracy on People's Daily and Children's Fairy Tale"
statistics: table1
columns:
  pd_valid: {label: PD valid, dataset: pd, split: valid}
  pd_test: {label: PD test, dataset: pd, split: test}
  cft_auto: {label: CFT auto, dataset: pd, split: cft_auto}
  cft_human: {label: CFT human, dataset: pd, split: cft_human}
  cmrc_valid: {label: CMRC 2017, dataset: pd, split: cmrc}
rows:
  as: {label: AS Reader, overrides: [model=as_reader], paper: [64.1, 67.2, 40.9, 33.1, null]}
  cas_avg:
    label: CAS Reader (avg)
    overrides: [model=cas_avg]
    paper: [65.2, 68.1, 41.3, 35.0, null]
  cas_sum:
    label: CAS Reader (sum)
    overrides: [model=cas_avg]
    paper: [64.7, 66.8, 43.0, 34.7, null]
  cas_max:
    label: CAS Reader (max)
    overrides: [model=cas_max]
    paper: [63.3, 65.4, 38.3, 32.0, null]
  as_stories:
    label: AS, then stories
    start_from: as
    overrides: [model=as_reader, +experiment=stories]
    profiles: [rebuilt]
  cas_avg_stories:
    label: CAS (avg), then stories
    start_from: cas_avg
    overrides: [model=cas_avg, +experiment=stories]
    profiles: [rebuilt]
  as_no_vectors:
    {label: "AS, no vectors", overrides: [model=as_reader], profiles: [rebuilt], seeds: [1]}
  cas_avg_no_vectors:
    {label: "avg, no vectors", overrides: [model=cas_avg], profiles: [rebuilt], seeds: [1]}
  cas_avg_scores:
    {label: "avg, merging scores", overrides: [model=cas_avg, model.head.reading=scores], seeds: [1]}
  cas_sum_scores:
    {label: "sum, merging scores", overrides: [model=cas_sum, model.head.reading=scores], seeds: [1]}
  cas_max_scores:
    {label: "max, merging scores", overrides: [model=cas_max, model.head.reading=scores], seeds: [1]}
  cas_avg_printed:
    {label: "avg, as printed", overrides: [model=cas_avg, model.head.reading=printed], seeds: [1]}
  cas_sum_printed:
    {label: "sum, as printed", overrides: [model=cas_sum, model.head.reading=printed], seeds: [1]}
  cas_max_printed:
    {label: "max, as printed", overrides: [model=cas_max, model.head.reading=printed], seeds: [1]}
  frequency: {label: Most frequent word, overrides: [model=frequency]}
  filtered_frequency: {label: "Most frequent word, filtered", overrides: [model=filtered_frequency]}
  random: {label: Random word, overrides: [model=random]}
notes:
  - >-
    Equation 7 cannot give the paper's figures as printed. By default we merge the attentions and
    divide by their total, which makes sum the same model as avg: the two rows share their runs.
  - >-
    The filtered baseline takes the most frequent word of two or more characters that is not in
    the query.
profiles:
  rebuilt:
    notes:
      - >-
        The paper uses no pretrained vectors. Our readers have zh_core_web_md's, frozen, but for
        the two rows marked "no vectors".
      - The two rows with stories go beyond the paper. They train the runs of AS and CAS further.
    overrides:
      as_no_vectors: [+experiment=no-vectors]
      cas_avg_no_vectors: [+experiment=no-vectors]
    required: [pd_valid, pd_test, cft_auto, cft_human, cmrc_valid]
    at_least:
      as: &targets {pd_valid: 37, cmrc_valid: 30}
      cas_avg: *targets
      as_stories: &stories {cmrc_valid: 40}
      cas_avg_stories: *stories
    missed: [as_stories, cas_avg_stories]
  demo:
    seeds: [1]
    rows: [as, cas_avg, cas_sum, cas_max, frequency, filtered_frequency, random]
    required: [pd_valid, pd_test]
    at_least: {as: {pd_test: 20}, cas_avg: {pd_test: 20}}
  smoke:
    seeds: [1]
    rows: [as, cas_avg, cas_sum, cas_max, frequency, random]
