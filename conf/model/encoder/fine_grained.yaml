# The GA Reader's layers with fine-grained gates.
_target_: reproduce.models.baselines.fine_grained.fine_grained
hidden: 128
hops: 2
dropout: 0.0
keep_tags: true
query_term: true
lemmas: true
