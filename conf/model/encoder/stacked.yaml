# The Deep LSTM Reader's layers.
_target_: reproduce.models.baselines.deep_lstm.stacked
hidden: 256
layers: 2
memory: 500
