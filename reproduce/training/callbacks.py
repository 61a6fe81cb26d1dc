"""Keras callbacks in our own loop. They watch a run, and may not change it.

Keras validates once an epoch, and its callbacks count on that. So what a callback knows as an epoch
is the steps from one validation to the next.
"""

from collections.abc import Sequence
from typing import Any

import keras

from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.readers.info import Point
from reproduce.training.schedule import Schedule

_ACCURACY = "val_accuracy"
_LOGGED = ("step", "loss", _ACCURACY, "learning_rate")
_STOP_EARLY = "training.patience, training.validations_without_gain or training.max_steps"
_INSTEAD = {
    keras.callbacks.ReduceLROnPlateau: "Use training.schedule=plateau, with training.decay.",
    keras.callbacks.LearningRateScheduler: "Use training.schedule and training.warmup.",
    keras.callbacks.BackupAndRestore: "A run resumes by itself: see checkpoint_seconds.",
    keras.callbacks.SwapEMAWeights: "A run keeps the weights that did best on validation.",
}


def settings_of(callbacks: Sequence[Any]) -> Json:
    """Those that stand for `EarlyStopping`, since a run must follow from its settings alone.

    A callback that cannot work is refused.
    """
    settings: Json = {}
    for callback in callbacks:
        name = type(callback).__name__
        for kind, instead in _INSTEAD.items():
            if isinstance(callback, kind):
                raise InputError(f"{name} cannot work in train, which has its own loop. {instead}")
        if isinstance(callback, keras.callbacks.EarlyStopping):
            settings |= _of_early_stopping(callback)
        elif getattr(callback, "save_best_only", False) and callback.monitor not in _LOGGED:
            raise InputError(f"{name} monitors {callback.monitor}. Use monitor='{_ACCURACY}'.")
    return settings


def _of_early_stopping(callback: Any) -> Json:
    has_more = callback.baseline is not None or callback.start_from_epoch or callback.mode == "min"
    if callback.monitor != _ACCURACY or has_more:
        raise InputError(
            f"EarlyStopping works with monitor='{_ACCURACY}', patience and min_delta alone. Or use "
            f"{_STOP_EARLY}."
        )
    return {
        "training.validations_without_gain": max(1, callback.patience),
        "training.least_gain": round(100 * callback.min_delta, 6),
    }


class Callbacks:
    def __init__(
        self, callbacks: Sequence[Any], model: keras.Model, schedule: Schedule, validations: int
    ) -> None:
        """`validations` is how many the run has had already."""
        for callback in callbacks:
            # Keras would ask the model's metrics which way is better, and it has none.
            if (
                getattr(callback, "monitor", None) == _ACCURACY
                and getattr(callback, "mode", None) == "auto"
            ):
                callback.mode = "max"
        self._stoppers = [c for c in callbacks if isinstance(c, keras.callbacks.EarlyStopping)]
        sizes = {"epochs": schedule.validations, "steps": schedule.interval, "verbose": 1}
        self._list = keras.callbacks.CallbackList(list(callbacks), model=model, **sizes)
        self._model = model
        self._epoch = validations
        self._batch = 0  # within that epoch

    def __enter__(self) -> "Callbacks":
        self._model.stop_training = False
        self._model.optimizer = None  # loggers look for Keras's, and the loop has its own
        self._list.on_train_begin()
        return self

    def __exit__(self, *_: object) -> None:
        self._list.on_train_end()

    def before_step(self) -> None:
        if self._model.stop_training:
            raise InputError(
                "A callback asked to stop, but a run must follow from its settings alone. Stop "
                f"early with {_STOP_EARLY}."
            )
        if self._batch == 0:
            self._list.on_epoch_begin(self._epoch)
        self._list.on_train_batch_begin(self._batch)

    def after_step(self, loss: float) -> None:
        self._list.on_train_batch_end(self._batch, {"loss": loss})
        self._batch += 1

    def after_validation(self, point: Point, learning_rate: float) -> None:
        # The accuracy is a share, as Keras's metrics are.
        values = point.step, point.loss, point.valid / 100, learning_rate
        self._list.on_epoch_end(self._epoch, dict(zip(_LOGGED, values, strict=True)))
        if any(stopper.stopped_epoch == self._epoch > 0 for stopper in self._stoppers):
            self._model.stop_training = False  # the schedule has its rule, and ends the round
        self._epoch += 1
        self._batch = 0
