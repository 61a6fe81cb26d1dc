"""A rough forecast of a Keras reader's time and memory on this CPU, made without Keras."""

import time
from functools import cache

import numpy as np

from reproduce.config.schema import DataSize, Settings
from reproduce.training.schedule import Schedule

# A step reaches about this share of the rate of a large product, less in small layers.
_EFFICIENCY = 0.75
_SMALL_LAYER = 64  # hidden units at which element-wise work costs as much as the products
_START, _TIME_STEP = 15.0, 1e-4  # seconds: to start and score; for each turn of a time loop
# By encoder, in hidden sizes: the inputs of all its GRUs, and the floats that a token keeps.
_DEPTHS = {
    "independent": (1.0, 30),
    "gated_hops": (7.0, 60),
    "fusion": (11.5, 80),
    "stacked": (3.0, 30),
    "left_to_right": (1.0, 10),
    "featured": (4.0, 60),
    "fine_grained": (25.0, 70),
}
LIBRARIES = 1.2e9  # bytes


@cache
def product_rate() -> float:
    """Floating-point operations a second, on a large matrix product."""
    left, right = np.ones((2048, 1024), np.float32), np.ones((1024, 1024), np.float32)
    timings = []
    for _ in range(3):
        started = time.perf_counter()
        left @ right
        timings.append(time.perf_counter() - started)
    return min(2 * left.size * right.shape[1] / min(timings), 4e11)  # a step uses few cores


def seconds(settings: Settings, data: DataSize, step: float | None = None) -> float:
    """For every planned step; early stopping often ends a run well before.

    `step` is the seconds that one step takes, where that has been measured.
    """
    training = settings.training
    questions = min(data.questions, training.questions or data.questions)
    return _START + Schedule(training, questions).steps * (step or _step(settings, data))


def _step(settings: Settings, data: DataSize) -> float:
    hidden, (inputs, _) = _hidden(settings), _depth(settings)
    # Two directions, three gates, two operations a weight, and a backward pass twice the forward.
    token = 36 * (hidden + _SMALL_LAYER) * (inputs * hidden + settings.model.embedding.size / 5)
    products = token * settings.training.batch_size / (_EFFICIENCY * product_rate())
    return data.tokens * (products + _TIME_STEP)


def tokens_at_once(settings: Settings, data: DataSize) -> int:
    training = settings.training
    return data.longest * min(training.batch_size, training.micro_batch or training.batch_size)


def memory(settings: Settings, data: DataSize) -> float:
    """Bytes at the peak, which the longest documents set."""
    model, tokens = settings.model, tokens_at_once(settings, data)
    words = min(data.words, settings.dataset.shortlist or data.words)
    table = words * model.embedding.size * (3 if model.embedding.frozen else 6)
    self_matching = 4 * data.longest * model.encoder["_target_"].endswith("fusion")
    token = _depth(settings)[1] * _hidden(settings) + self_matching
    return LIBRARIES + 4 * (table + tokens * token)


def _hidden(settings: Settings) -> int:
    encoder = settings.model.encoder
    if encoder["_target_"].endswith("memnn.windows"):  # it only looks vectors up
        return 1
    return int(encoder.get("hidden") or settings.model.embedding.size)


def _depth(settings: Settings) -> tuple[float, int]:
    return _DEPTHS.get(settings.model.encoder["_target_"].rpartition(".")[2], _DEPTHS["gated_hops"])
