# The AS Reader's: attention from the query's two final states.
_target_: reproduce.models.heads.attention_sum
