# McR²'s fusion encoder.
_target_: reproduce.models.encoders.fusion
hidden: 128
qe_comm: true
shared: true
gate: false
mask_diagonal: true
