# AttSum-Feat's one Bi-GRU, over words, tags and cues.
_target_: reproduce.models.baselines.attsum_feat.featured
hidden: 256
dropout: 0.2
