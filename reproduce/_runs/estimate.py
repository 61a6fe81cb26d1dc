"""A rough forecast of a run's time on this machine's CPU, made without starting Keras."""

import time
from functools import cache

import numpy as np

from reproduce._runs import bert
from reproduce._runs.job import Job
from reproduce._runs.schedule import Schedule, training_questions

# A step reaches about this share of the rate of a large product, less in small layers.
_EFFICIENCY = 0.45
_SMALL_LAYER = 64  # hidden units at which element-wise work costs as much as the products
_START, _TIME_STEP = 15.0, 1e-4  # seconds: to start and score; for each turn of a time loop
_BERT_TOKEN = 3e8  # operations for one word, in BERT base


@cache
def product_rate() -> float:
    """Floating-point operations a second, on a large matrix product."""
    left, right = np.ones((2048, 1024), np.float32), np.ones((1024, 1024), np.float32)
    timings = []
    for _ in range(3):
        started = time.perf_counter()
        left @ right
        timings.append(time.perf_counter() - started)
    return 2 * left.size * right.shape[1] / min(timings)


def seconds(job: Job) -> float:
    """For every planned step; early stopping often ends a run well before."""
    settings = job.settings
    if settings.model.baseline:
        return 0.0
    store = job.inputs["train"].open()
    chosen = training_questions(store, settings.training)
    tokens = (store.rows["document"] + store.rows["query"])[chosen].mean()
    steps = Schedule(settings.training, len(chosen)).steps
    rate = min(product_rate(), 4e11)
    if bert.is_used(settings.model.encoder):
        tuned = settings.model.encoder["fine_tune"]
        passes = 3 * steps * settings.training.batch_size if tuned else len(chosen)
        return float(passes * tokens * _BERT_TOKEN / rate)
    hidden = settings.model.encoder.get("hidden", settings.model.embedding.size)
    deep = not settings.model.encoder["_target_"].endswith("independent")
    # Two directions, three gates, two operations a weight, and a backward pass twice the forward.
    inputs = 3 * hidden + 10 * hidden if deep else hidden + settings.model.embedding.size / 5
    each = 36 * (hidden + _SMALL_LAYER) * inputs * tokens * settings.training.batch_size
    return float(_START + steps * (each / (_EFFICIENCY * rate) + tokens * _TIME_STEP))
