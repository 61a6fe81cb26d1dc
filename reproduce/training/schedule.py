"""Which questions a run trains on, for how long, and at what learning rate."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reproduce.config.schema import Training
from reproduce.datasets.token_store import Ints, Store
from reproduce.readers.info import Point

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


@dataclass
class _Round:
    """The schedule runs once, and once more for each restart. Each time is a round."""

    number: int  # from 0
    start: int  # its first step
    plateaus: int  # its validations that brought no gain on its earlier ones


@dataclass
class _Stall:
    """The validations in a row without a gain, as Keras's EarlyStopping counts them."""

    settings: Training
    best: float = -math.inf
    validations: int = 0

    def ends_at(self, point: Point) -> bool:
        """Counts a validation, and says whether it is the last that is allowed."""
        self.validations += 1
        if point.valid - (self.settings.least_gain or 0) > self.best:
            self.best, self.validations = point.valid, 0
        return self.validations >= (self.settings.validations_without_gain or math.inf)


class Schedule:
    """Where a run stands follows from its step and its validations so far, its `curve`."""

    def __init__(self, settings: Training, questions: int) -> None:
        self._settings = settings
        self._rounds = 1 + (settings.restarts or 0)
        self.per_epoch = math.ceil(questions / settings.batch_size)
        every_epoch = settings.epochs * self.per_epoch
        self.round_steps = min(every_epoch, settings.max_steps or every_epoch)
        self.steps = self.round_steps * self._rounds  # early stopping takes fewer
        validated_over = min(self.per_epoch, self.round_steps)
        self.interval = math.ceil(validated_over / settings.validations_per_epoch)
        self.validations = self._rounds * math.ceil(self.round_steps / self.interval)

    def learning_rate(self, step: int, curve: Sequence[Point] = ()) -> float:
        """The learning rate after `step` finished steps."""
        settings, now = self._settings, self._round(curve)
        done = step - now.start
        decayed = {
            "constant": 1.0,
            "linear": 1 - done / self.round_steps,
            "halve": 0.5 ** max(0, done // self.per_epoch - 1),
            "plateau": (settings.decay or 0.5) ** now.plateaus,
        }[settings.schedule]
        warmed_up = min(1.0, (done + 1) / (settings.warmup or 1))
        return settings.learning_rate * decayed * warmed_up * 0.5**now.number

    def validates(self, step: int, curve: Sequence[Point]) -> bool:
        done = step - self._round(curve).start
        return done % self.interval == 0 or done == self.round_steps

    def restarts(self, step: int, curve: Sequence[Point]) -> bool:
        return step > 0 and step == self._round(curve).start

    def finished(self, curve: Sequence[Point]) -> bool:
        return self._round(curve).number == self._rounds

    def _round(self, curve: Sequence[Point]) -> _Round:
        """A round ends at its last step, or when the run's patience is used up."""
        patience = (self._settings.patience or math.inf) * self.per_epoch
        now = _Round(number=0, start=0, plateaus=0)
        best = best_of_round = -math.inf
        gained_at = 0
        stall = _Stall(self._settings)
        for point in curve:
            if point.valid > best:
                best, gained_at = point.valid, point.step
            if point.valid <= best_of_round:
                now.plateaus += 1
            best_of_round = max(best_of_round, point.valid)
            is_over = stall.ends_at(point) or point.step - now.start >= self.round_steps
            if is_over or point.step - gained_at >= patience:
                now = _Round(now.number + 1, start=point.step, plateaus=0)
                best_of_round, gained_at = -math.inf, point.step
                stall.validations = 0
        return now
