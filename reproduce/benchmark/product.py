"""A large matrix product, which takes its turn with the readers.

A shared machine's speed drifts, so the floor's rate is measured beside each step that it bounds.
Which library multiplies fastest depends on the CPU, so each is tried first.
"""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from timeit import repeat

import numpy as np

from reproduce.benchmark.contest import Steps
from reproduce.benchmark.workload import Workload
from reproduce.common import backend

_SIDE = 2048
OPERATIONS = 2 * _SIDE**3


def prepare(load: Workload) -> tuple[Steps, str]:
    fastest = min(_products(), key=lambda product: min(repeat(product, number=1, repeat=3)))
    return dict.fromkeys(("train", "infer"), lambda _: fastest()), "CPU"


def _products() -> Iterator[Callable[[], object]]:
    left, right, out = np.ones((3, _SIDE, _SIDE), np.float32)
    yield partial(np.matmul, left, right, out=out)
    if find_spec("tensorflow"):
        backend.choose_onednn(True)
        backend.import_quietly("tensorflow")
        import tensorflow as tf

        tf.config.set_visible_devices([], "GPU")
        yield partial(tf.matmul, tf.constant(left), tf.constant(right))
