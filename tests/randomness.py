"""One generator for the tests' data. It starts afresh for each test, whatever their order."""

import numpy as np

RNG = np.random.default_rng(0)


def restart():
    RNG.bit_generator.state = np.random.default_rng(0).bit_generator.state
