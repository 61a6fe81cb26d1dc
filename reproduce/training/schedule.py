"""Which questions a run trains on, for how long, and at what rate."""

import math
from collections.abc import Sequence

import numpy as np

from reproduce.config.schema import Training
from reproduce.datasets.token_store import Ints, Store

_BLOCK = 2000  # questions drawn at a time; changing it changes every sample


def training_questions(store: Store, settings: Training) -> Ints:
    """The answerable questions, less any held out, and sampled the same way for every seed."""
    usable = np.flatnonzero(store.rows["usable"])
    usable = usable[: len(usable) - (settings.holdout or 0)]
    if settings.questions and settings.questions < len(usable):
        return _sample(usable, settings.questions)
    return usable


def _sample(rest: Ints, count: int) -> Ints:
    """The draws do not depend on `count`, so a larger sample holds every smaller one, and reuses
    its cached BERT states.
    """
    generator = np.random.default_rng(0)
    blocks = []
    for _ in range(0, count, _BLOCK):
        drawn = generator.choice(len(rest), min(_BLOCK, len(rest)), replace=False)
        blocks.append(rest[drawn])
        rest = np.delete(rest, drawn)
    return np.sort(np.concatenate(blocks)[:count])


class Schedule:
    def __init__(self, settings: Training, questions: int) -> None:
        self._settings = settings
        self.per_epoch = math.ceil(questions / settings.batch_size)
        whole = settings.epochs * self.per_epoch
        self._round = min(whole, settings.max_steps or whole)  # steps between restarts
        self.steps = self._round * (1 + (settings.restarts or 0))
        self._interval = math.ceil(
            min(self.per_epoch, self._round) / settings.validations_per_epoch
        )

    def rate(self, step: int, accuracies: Sequence[float] = ()) -> float:
        """The learning rate after `step` finished steps, and their validations."""
        restarts, step = divmod(step, self._round)
        accuracies = accuracies[restarts * math.ceil(self._round / self._interval) :]
        stalls = sum(now <= max(accuracies[:at]) for at, now in enumerate(accuracies) if at)
        factor = {
            "constant": 1.0,
            "linear": 1 - step / self._round,
            "halve": 0.5 ** max(0, step // self.per_epoch - 1),
            "plateau": (self._settings.decay or 0.5) ** stalls,
        }[self._settings.schedule]
        risen = min(1.0, (step + 1) / (self._settings.warmup or 1))
        return self._settings.learning_rate * factor * risen * 0.5**restarts

    def restarts(self, step: int) -> bool:
        return step > 0 and step % self._round == 0

    def validates(self, step: int) -> bool:
        return step % self._round % self._interval == 0

    def finished(self, step: int, best_step: int) -> bool:
        patience = self._settings.patience
        stale = patience is not None and step - best_step >= patience * self.per_epoch
        return step >= self.steps or (stale and self.validates(step))
