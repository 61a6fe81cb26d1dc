# What the papers claim, and what we add, as comparisons that `report` tests. reproduce/tables/claims.py describes
# the keys. The paper's margin comes from the table's quoted figures.

# The papers' margins are within the noise of 2,500 questions. So where a table has the larger set,
# the verdict is taken there, and the official test is shown beside it.
larger_sets: {cbt_ne_test: cbt_ne_all, cbt_cn_test: cbt_cn_all}

claims:
  - claim: CAS beats AS
    table: table5
    comparisons:
      - {better: cas_avg, worse: as, column: pd_test}
      - {better: cas_avg, worse: as, column: cft_human}
  - claim: CAS beats AS on CBT
    table: table4
    comparisons:
      - {better: cas_avg, worse: as, column: cbt_ne_test}
      - {better: cas_avg, worse: as, column: cbt_cn_test}
  - claim: avg and sum beat max
    table: table5
    caveat: By default sum is avg, so it is tested where the scores are merged.
    comparisons:
      - {better: cas_avg, worse: cas_max, column: pd_test, name: avg}
      - {better: cas_avg_scores, worse: cas_max_scores, column: pd_test, name: avg of scores}
      - {better: cas_sum_scores, worse: cas_max_scores, column: pd_test, name: sum of scores}
  - claim: Training on stories helps on stories
    added: true
    table: table5
    about_training: true
    caveat: >-
      The paper expects this, and does not try it. The runs with stories are also longer, but they
      do worse on news, so the length alone does not explain their gain.
    comparisons:
      - {better: as_stories, worse: as, column: cft_human, name: AS}
      - {better: cas_avg_stories, worse: cas_avg, column: cft_human, name: CAS}
  - claim: Without vectors, the readers beat counting
    added: true
    table: table5
    unless_supported: >-
      CFT's figures need pretrained vectors, which the CAS paper does not use. Without them,
      the readers do no better than counting.
    comparisons:
      - {better: as_no_vectors, worse: filtered_frequency, column: cft_human, name: AS}
      - {better: cas_avg_no_vectors, worse: filtered_frequency, column: cft_human, name: CAS}
  - claim: CFT human is harder than CFT auto
    table: table5
    not_testable: The released CFT auto file is not the set that the paper scored.
    comparisons:
      - {better: cas_avg, worse: cas_avg, column: cft_auto, worse_column: cft_human}
  - claim: McR² beats the best earlier readers
    table: mcr2-table2
    caveat: All have 64 units and one epoch, and DGR is our reconstruction.
    comparisons:
      - {better: mcr2, worse: ga, column: cbt_ne_test, name: GA}
      - {better: mcr2, worse: ga, column: cbt_cn_test, name: GA}
      - {better: mcr2, worse: dgr, column: cbt_ne_test, name: DGR}
      - {better: mcr2, worse: dgr, column: cbt_cn_test, name: DGR}
  - claim: McR² beats AS
    table: mcr2-table1
    caveat: McR² also has GloVe vectors and a deeper encoder. Table 2 isolates its head.
    comparisons:
      - {better: mcr2, worse: as, column: cbt_ne_test}
      - {better: mcr2, worse: as, column: cbt_cn_test}
  - claim: McR² beats AS on equal terms
    added: true
    table: equal-budget
    caveat: Both have the same vectors and width, and one short run.
    comparisons:
      - {better: mcr2, worse: as, column: cbt_ne_test}
  - claim: Relational reasoning helps
    table: mcr2-table2
    comparisons:
      - {better: mcr2, worse: mcr2_no_mr, column: cbt_ne_test}
      - {better: mcr2, worse: mcr2_no_mr, column: cbt_cn_test}
  - claim: Fusion helps
    table: mcr2-table2
    caveat: -fus has the hops of our reconstruction of DGR, without DGR's dropout between them.
    comparisons:
      - {better: mcr2, worse: mcr2_no_fus, column: cbt_ne_test}
      - {better: mcr2, worse: mcr2_no_fus, column: cbt_cn_test}
  - claim: Frozen vectors help
    table: mcr2-table2
    least_epochs: 1
    caveat: Trained vectors can overfit only once the questions have all been seen.
    comparisons:
      - {better: mcr2, worse: mcr2_update, column: cbt_ne_test}
      - {better: mcr2, worse: mcr2_update, column: cbt_cn_test}
  - claim: qe-comm helps
    table: mcr2-table2
    comparisons:
      - {better: mcr2, worse: mcr2_no_qe, column: cbt_ne_test}
      - {better: mcr2, worse: mcr2_no_qe, column: cbt_cn_test}
  - claim: McR² leads on long documents
    table: mcr2-table2
    caveat: It rests on our reconstruction of DGR.
    comparisons:
      - {better: mcr2, worse: dgr, column: cbt_ne_test, min_document: 500}
  - claim: McR² trains faster than -fus
    table: mcr2-time
    not_testable: >-
      The time of -fus is that of our reconstruction of DGR, which may be far cheaper than theirs.
    comparisons:
      - {better: mcr2, worse: mcr2_no_fus, column: cbt_ne}
