# The marker head on the last token's state.
_target_: reproduce.models.baselines.deep_lstm.at_the_end
