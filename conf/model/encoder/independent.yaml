# One Bi-GRU or Bi-LSTM each for document and query.
_target_: reproduce.models.encoders.independent
hidden: 128
dropout: 0.0
cell: gru
qe_comm: false
