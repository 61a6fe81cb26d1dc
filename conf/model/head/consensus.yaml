# The CAS Reader's: attention from every query word, merged.
_target_: reproduce.models.heads.consensus
merge: avg
reading: attentions  # of equation 7: attentions, scores or printed
