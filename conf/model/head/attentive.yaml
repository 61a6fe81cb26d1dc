# The Attentive Reader's.
_target_: reproduce.models.baselines.attentive.attentive
