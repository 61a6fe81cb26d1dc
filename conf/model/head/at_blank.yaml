# Attention from the query's state at the blank.
_target_: reproduce.models.heads.at_blank
renormalise: false
