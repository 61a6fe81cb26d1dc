# The Stanford Attentive Reader's bilinear attention.
_target_: reproduce.models.baselines.stanford.stanford
