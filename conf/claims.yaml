# What the papers claim, as comparisons that `report` tests. `better` and `worse` are
# [row, column] in `table`. `min_document` keeps only the longer documents. A claim gets no
# verdict if it is `not_testable`, or if its runs have had fewer than `least_passes` over their data.
- claim: CAS beats AS
  table: table5
  pairs:
    - {better: [cas_avg, pd_test], worse: [as, pd_test]}
    - {better: [cas_avg, cft_human], worse: [as, cft_human]}
- claim: CAS beats AS on CBT
  table: table4
  pairs:
    - {better: [cas_avg, cbt_ne_test], worse: [as, cbt_ne_test]}
    - {better: [cas_avg, cbt_cn_test], worse: [as, cbt_cn_test]}
- claim: avg and sum beat max
  table: table5
  caveat: By default sum is avg, so it is tested where the scores are merged.
  pairs:
    - {better: [cas_avg, pd_test], worse: [cas_max, pd_test]}
    - {better: [cas_avg_scores, pd_test], worse: [cas_max_scores, pd_test]}
    - {better: [cas_sum_scores, pd_test], worse: [cas_max_scores, pd_test]}
- claim: CFT human is harder than CFT auto
  table: table5
  not_testable: The released CFT auto file is not the set that the paper scored.
  pairs:
    - {better: [cas_avg, cft_auto], worse: [cas_avg, cft_human]}
- claim: McR² beats AS
  table: mcr2-table1
  caveat: McR² also has GloVe vectors and a deeper encoder. Table 2 isolates its head.
  pairs:
    - {better: [mcr2, cbt_ne_test], worse: [as, cbt_ne_test]}
- claim: McR² beats AS on equal terms
  table: equal-budget
  caveat: Both have the same vectors and width, and one short run.
  pairs:
    - {better: [mcr2, cbt_ne_test], worse: [as, cbt_ne_test]}
- claim: Relational reasoning helps
  table: mcr2-table2
  pairs:
    - {better: [mcr2, cbt_ne_test], worse: [mcr2_no_mr, cbt_ne_test]}
    - {better: [mcr2, cbt_cn_test], worse: [mcr2_no_mr, cbt_cn_test]}
- claim: Fusion helps
  table: mcr2-table2
  caveat: &dgr Rests on our reconstruction of DGR.
  pairs:
    - {better: [mcr2, cbt_ne_test], worse: [mcr2_no_fus, cbt_ne_test]}
- claim: Frozen vectors help
  table: mcr2-table2
  least_passes: 1
  caveat: Trained vectors can overfit only once the questions have all been seen.
  pairs:
    - {better: [mcr2, cbt_ne_test], worse: [mcr2_update, cbt_ne_test]}
- claim: qe-comm helps
  table: mcr2-table2
  pairs:
    - {better: [mcr2, cbt_ne_test], worse: [mcr2_no_qe, cbt_ne_test]}
- claim: McR² leads on long documents
  table: mcr2-table2
  caveat: *dgr
  pairs:
    - {better: [mcr2, cbt_ne_test], worse: [dgr, cbt_ne_test], min_document: 500}
- claim: McR² trains faster than -fus
  table: mcr2-time
  not_testable: The time of -fus is that of our reconstruction of DGR, which may be far cheaper than theirs.
  pairs:
    - {better: [mcr2, cbt_ne], worse: [mcr2_no_fus, cbt_ne]}
