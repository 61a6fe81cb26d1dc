# As Hermann et al. (2015) set it.
_target_: keras.optimizers.RMSprop
rho: 0.95
momentum: 0.9
