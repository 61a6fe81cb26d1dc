# A run's settings. Each entry of `defaults` goes over those before it; then come `+experiment=NAME`
# and the command line's overrides. reproduce/config/schema.py describes every key.
defaults:
  - sources: published
  - part/equal
  - part/fine_tuning
  - dataset: pd
  - _self_
  - optimizer: adam
  - model/encoder: null       # a model chooses these two
  - model/head: null
  - model: cas_avg
  - chosen/model_for_dataset  # the model's `for_dataset` entry
  - profile: paper
  - chosen/for_dataset        # the profile's entries for the dataset,
  - chosen/for_family         # and for the model's family
  - override hydra/hydra_logging: none
  - override hydra/job_logging: none

offline: ${oc.decode:${oc.env:REPRODUCE_OFFLINE,false}}
model:
  embedding: {match_scale: true, fold_case: true}
training: {patience: 2}

# The vectors behind the McR² paper's two variants.
glove:
  large: {source: glove, member: glove.6B.300d.txt, size: 300}
  small: {source: glove, member: glove.6B.100d.txt, size: 100}

hydra:
  output_subdir: null
  sweeper:
    params: {}  # so that the command line can add to it
  sweep:
    dir: ${runs_dir}/.sweeps/${now:%Y-%m-%d_%H-%M-%S_%f}
