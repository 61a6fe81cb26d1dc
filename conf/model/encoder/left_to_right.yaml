# The language model's LSTM.
_target_: reproduce.models.baselines.language_model.left_to_right
hidden: 512
