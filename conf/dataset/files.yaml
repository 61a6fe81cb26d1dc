# A user's own files. `train --train FILE` fills in the paths.
name: files
shortlist: 100000
splits:
  train:
    path: ???
  valid:
    path: ???
  test:
    path: null
