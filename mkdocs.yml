site_name: cloze-reproduce
docs_dir: .
site_dir: site
strict: true
# The pages link to settings, source files and results, so those go along.
exclude_docs: |
  /*
  !/README.md
  !/CHANGELOG.md
  !/CONTRIBUTING.md
  !/LICENSE
  !/.ci/
  !/conf/
  !/docs/
  !/models/
  !/reproduce/
  !/results/
  !/tests/
  /reproduce/conf/
  /reproduce/datasets/
  /reproduce/models/
  /results/demo/
  /results/own/
  /results/smoke/
  /tests/stored/
  __pycache__/
validation:
  anchors: warn
  nav: {omitted_files: ignore}
theme: {name: readthedocs}
hooks: [tests/reference_page.py]
plugins:
  - same-dir
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [build/api]  # the Makefile copies the package there
          options:
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            filters: ["^(predict|accuracy|model|from_questions|read_by|score)$"]
            docstring_options: {warn_missing_types: false}
nav:
  - README.md
  - docs/tutorial.md
  - results/README.md
  - docs/cas.md
  - docs/mcr2.md
  - docs/readers.md
  - docs/pretrained.md
  - docs/commands.md
  - docs/comparing.md
  - docs/data.md
  - docs/clusters.md
  - docs/extending.md
  - docs/python.md
  - docs/reference.md
  - docs/glossary.md
  - docs/performance.md
  - docs/architecture.md
  - CONTRIBUTING.md
  - CHANGELOG.md
