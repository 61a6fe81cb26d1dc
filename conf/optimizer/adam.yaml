# Our Adam: Keras's equations with a fused kernel, and `training.lazy_embedding`.
_target_: reproduce.models.optimizers.Adam
beta_1: 0.9
beta_2: 0.999
epsilon: 1.0e-08
