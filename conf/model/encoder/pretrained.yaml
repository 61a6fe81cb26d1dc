# A pretrained text encoder. docs/pretrained.md explains each argument.
_target_: reproduce.models.bert.bert_encoder
preset: hf://google-bert/bert-base-uncased  # or a folder
fine_tune: true
together: false
scaled: false
frozen_pieces: false
dropout: null
