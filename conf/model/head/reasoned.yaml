# EpiReader's Extractor and Reasoner.
_target_: reproduce.models.baselines.epireader.reasoned
proposals: 5
filters: 16
units: 32
l2: 0.001
