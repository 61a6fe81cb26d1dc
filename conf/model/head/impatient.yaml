# The Impatient Reader's.
_target_: reproduce.models.baselines.attentive.impatient
scale: 0.05
