# McR²'s: it compares every pair of candidates.
_target_: reproduce.models.heads.relational
units: 256
scale: 0.05
dropout: 0.0
