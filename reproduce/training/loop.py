"""The one training loop."""

import json
import math
import time
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.common.progress import Progress, say
from reproduce.common.writing import write_text
from reproduce.datasets.batches import Batcher
from reproduce.datasets.buckets import in_parts, training_batches
from reproduce.datasets.features import Batch
from reproduce.models.steps import seed_step, training_step
from reproduce.readers.info import PROGRESS, Point
from reproduce.readers.scoring import Scores
from reproduce.training import checkpoint
from reproduce.training.callbacks import Callbacks
from reproduce.training.checkpoint import Machine, State
from reproduce.training.schedule import Schedule, training_questions
from reproduce.training.trainer import Task
from reproduce.training.wiring import loss_of, optimizer_of

_PROGRESS_SECONDS = 5
_READING_SECONDS = 0.5  # between two readings of the losses, each of which waits for the device


class Loop:
    """Trains from the run's checkpoint, if it has one, and leaves the best weights in the model."""

    def __init__(
        self,
        task: Task,
        model: Any,
        batcher: Batcher,
        validate: Callable[[], Scores],
        machine: Machine,
    ) -> None:
        self._task, self._model, self._batcher, self._validate = task, model, batcher, validate
        self._machine = machine
        training = task.settings.training
        self._questions = training_questions(batcher.questions.store, training)
        self._schedule = Schedule(training, len(self._questions))
        optimiser = optimizer_of(task.settings, model)
        loss = loss_of(task.settings)
        self._update = training_step(model, optimiser, loss, machine.precision, training.xla)

        # `model.variables` holds the dropout generators' states too.
        self._variables = [*model.variables, *optimiser.variables]
        # A restart puts all but the weights back as it is now.
        weights = set(map(id, model.weights))
        others = [variable for variable in self._variables if id(variable) not in weights]
        self._fresh = [(one, one.numpy().copy()) for one in others] if training.restarts else []

        self._state, self._best = checkpoint.restore(task.folder, self._variables)
        self._saved_at = time.monotonic()
        self._noted_at = self._read_at = -math.inf
        self._unread: list[Any] = []  # the losses of the last steps, as tensors
        self._began_at = self._saved_at - self._state.seconds

    def run(self) -> State:
        task, state = self._task, self._state
        if state.step:
            say(f"{task.label}: resuming at step {state.step:,}")
        with (
            closing(_prefetched(self._batches(state.step))) as batches,
            Callbacks(task.callbacks, self._model, self._schedule, len(state.curve)) as callbacks,
            Progress(task.label, self._schedule.steps, state.step, task.bar) as meter,
        ):
            note = ""
            try:
                while self._goes_on(callbacks):
                    task.check_stop()
                    callbacks.before_step()
                    self._step(batches)
                    if task.callbacks or time.monotonic() - self._read_at > _READING_SECONDS:
                        self._read_losses()
                        callbacks.after_step(state.losses[-1])
                        note = f"loss {np.mean(state.losses[-100:]):.3f}"
                    meter.advance(note=note)
            except KeyboardInterrupt:
                self._save()
                say(f"{task.label}: saved at step {state.step:,}")
                raise
        self._model.set_weights(self._best)
        return state

    def _goes_on(self, callbacks: Callbacks) -> bool:
        """Does whatever is due between two steps: validating, saving and restarting."""
        state, schedule = self._state, self._schedule
        has_trained = bool(state.losses or self._unread)
        if has_trained and schedule.validates(state.step, state.curve):
            self._validation(callbacks)
            self._save()
        elif time.monotonic() - self._saved_at > self._task.settings.checkpoint_seconds:
            self._save()
        elif time.monotonic() - self._noted_at > _PROGRESS_SECONDS:
            self._note_progress()
        if schedule.finished(state.curve):
            return False
        if schedule.restarts(state.step, state.curve):
            self._model.set_weights(self._best)
            for variable, value in self._fresh:
                variable.assign(value.copy())
        return True

    def _step(self, batches: Iterator[list[Batch]]) -> None:
        state = self._state
        asked_at = time.monotonic()
        parts = next(batches)
        state.waiting_seconds += time.monotonic() - asked_at
        seed_step(self._task.settings.seed, state.step)
        loss = self._update(parts, self._schedule.learning_rate(state.step, state.curve))
        state.step += 1
        state.machine = state.machine.then(self._machine)
        self._unread.append(loss)
        state.positions += sum(part["document_mask"].size for part in parts)
        state.tokens += sum(int(part["document_mask"].sum()) for part in parts)

    def _read_losses(self) -> None:
        first_step = self._state.step - len(self._unread) + 1
        for step, loss in enumerate(map(float, self._unread), first_step):
            if not math.isfinite(loss):
                raise FloatingPointError(f"the loss is NaN at step {step}")
            self._state.losses.append(loss)
        self._unread, self._read_at = [], time.monotonic()

    def _validation(self, callbacks: Callbacks) -> None:
        self._read_losses()
        task, state = self._task, self._state
        last_rate = self._schedule.learning_rate(state.step - 1, state.curve)
        accuracy, loss = self._validate().accuracy, float(np.mean(state.losses))
        seconds = time.monotonic() - self._began_at
        point = Point(state.step, round(loss, 4), round(accuracy, 3), round(seconds, 1))
        state.curve.append(point)
        state.losses = []
        if point.valid > round(state.best_accuracy, 3):  # as a finished run's curve has it
            state.best_accuracy, state.best_step = accuracy, state.step
            self._best = self._model.get_weights()
        say(f"{task.label}: step {state.step:,}, loss {loss:.3f}, validation {accuracy:.1f}%")
        if task.settings.tensorboard:
            _log_to_tensorboard(task.folder / "tensorboard", state.step, loss=loss, valid=accuracy)
        callbacks.after_validation(point, last_rate)

    def _save(self) -> None:
        self._read_losses()
        self._state.seconds = time.monotonic() - self._began_at
        checkpoint.save(self._task.folder, self._state, self._variables, self._best)
        self._saved_at = time.monotonic()
        self._note_progress()

    def _note_progress(self) -> None:
        progress = {"step": self._state.step, "steps": self._schedule.steps}
        write_text(self._task.folder / PROGRESS, json.dumps(progress))
        self._noted_at = time.monotonic()

    def _batches(self, start: int) -> Iterator[list[Batch]]:
        """The batches from step `start` on, in parts. Each depends on the seed and step alone."""
        training, seed = self._task.settings.training, self._task.settings.seed
        store = self._batcher.questions.store
        first_epoch, done = divmod(start, self._schedule.per_epoch)
        planned = (
            indices
            for epoch in count(first_epoch)
            for indices in training_batches(
                store, self._questions, training.batch_size, seed, epoch
            )
        )
        for step, indices in enumerate(islice(planned, done, None), start):
            rng = np.random.default_rng([seed, step, 1])
            yield [
                self._batcher.for_training(some, rng, training.disguise)
                for some in in_parts(store, indices, training.micro_batch)
            ]


def _log_to_tensorboard(folder: Path, step: int, **values: float) -> None:
    from tensorboard.summary import Writer

    writer = Writer(str(folder))
    for name, value in values.items():
        writer.add_scalar(name, value, step)
    writer.close()


def _prefetched(batches: Iterator[list[Batch]]) -> Generator[list[Batch], None, None]:
    """Make the next batch while the current one trains."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(batches.__next__)
        while True:
            ready = coming.result()
            coming = pool.submit(batches.__next__)
            yield ready
