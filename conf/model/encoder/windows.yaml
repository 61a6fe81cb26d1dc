# MemNN's windows of five tokens.
_target_: reproduce.models.baselines.memnn.windows
hidden: null
