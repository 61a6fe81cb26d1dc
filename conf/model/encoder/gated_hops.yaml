# The GA Reader's layers. With `dependent`, our reconstruction of DGR's.
_target_: reproduce.models.encoders.gated_hops
hidden: 128
hops: 2
dependent: false
dropout: 0.0
qe_comm: true
