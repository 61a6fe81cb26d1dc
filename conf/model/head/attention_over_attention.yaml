# The AoA Reader's.
_target_: reproduce.models.heads.attention_over_attention
