# CI trains this beside the demo, which has no reader that needs candidates:
#   python -m reproduce gate profile=demo --config-dir tests/gate
title: McR² and the GA Reader, briefly, on the demo's passages with candidates
seeds: [1]
overrides: [+experiment=candidates]
columns:
  valid: {label: Validation, dataset: pd, split: valid}
  test: {label: Test, dataset: pd, split: test}
rows:
  mcr2: {label: McR², overrides: [model=mcr2]}
  ga: {label: GA Reader, overrides: [model=ga]}
  frequency: {label: Most frequent candidate, overrides: [model=frequency]}
profiles:
  demo:
    required: [valid, test]
