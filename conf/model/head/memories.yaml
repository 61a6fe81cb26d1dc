# MemNN's attention over the candidates' windows.
_target_: reproduce.models.baselines.memnn.memories
