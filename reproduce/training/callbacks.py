"""Keras callbacks in our own loop. They watch a run, and may not change it.

Keras validates once an epoch, and its loggers count on that. So what a callback knows as an epoch
is the steps from one validation to the next.
"""

from collections.abc import Sequence
from typing import Any

import keras

from reproduce.common.errors import InputError
from reproduce.readers.info import Point


class Callbacks:
    def __init__(self, callbacks: Sequence[Any], model: keras.Model, validations: int) -> None:
        """`validations` is how many the run has had already."""
        self._list = keras.callbacks.CallbackList(list(callbacks), model=model, verbose=0)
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
                "early with training.patience or training.max_steps."
            )
        if self._batch == 0:
            self._list.on_epoch_begin(self._epoch)
        self._list.on_train_batch_begin(self._batch)

    def after_step(self, loss: float) -> None:
        self._list.on_train_batch_end(self._batch, {"loss": loss})
        self._batch += 1

    def after_validation(self, point: Point, learning_rate: float) -> None:
        logs = {
            "step": point.step,
            "loss": point.loss,
            "val_accuracy": point.valid / 100,  # a share, as Keras's metrics are
            "learning_rate": learning_rate,
        }
        self._list.on_epoch_end(self._epoch, logs)
        self._epoch += 1
        self._batch = 0
