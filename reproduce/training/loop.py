"""The one training loop."""

import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.common.progress import Progress, say
from reproduce.datasets.batches import Batcher, in_few_shapes
from reproduce.datasets.buckets import in_parts, training_batches
from reproduce.datasets.features import Batch
from reproduce.datasets.vocabulary import Floats
from reproduce.models.steps import training_step
from reproduce.readers.interface import Task
from reproduce.readers.scoring import Scores
from reproduce.runs.info import Point
from reproduce.training import checkpoint
from reproduce.training.checkpoint import Machine, State
from reproduce.training.schedule import Schedule, training_questions
from reproduce.training.wiring import loss_of, optimizer_of


def train(
    task: Task,
    model: Any,
    batcher: Batcher,
    validate: Callable[[], Scores],
    machine: Machine,
) -> State:
    """Train from the run's checkpoint, if any, and leave the best weights in `model`."""
    settings, precision = task.settings.training, machine.precision
    schedule = Schedule(settings, len(training_questions(batcher.questions.store, settings)))
    optimiser = optimizer_of(task.settings, model)
    step = training_step(model, optimiser, loss_of(task.settings), precision, settings.xla)
    # `model.variables` holds the dropout generators' states too.
    variables = [*model.variables, *optimiser.variables]
    restart = _restarter(model, variables) if settings.restarts else None
    state, best = checkpoint.restore(task.folder, variables)
    if task.shorter and not state.step:
        state, best = State.at_end_of(task.shorter.info), model.get_weights()
    if state.step:
        say(f"{task.label}: resuming at step {state.step:,}")
    machines = state.machine.then(machine)  # once a step has been taken here
    saved = time.monotonic()
    began = saved - state.seconds

    def save() -> None:
        nonlocal saved
        state.seconds = time.monotonic() - began
        checkpoint.save(task.folder, state, variables, best)
        saved = time.monotonic()

    batches = _prefetched(_batches(task, batcher, schedule, state.step, precision == "bfloat16"))
    with Progress(task.label, schedule.steps, state.step, task.bar) as meter:
        try:
            while True:
                if schedule.validates(state.step) and state.losses:
                    _note_validation(task, state, validate().accuracy, time.monotonic() - began)
                    if state.best_step == state.step:
                        best = model.get_weights()
                    save()
                elif time.monotonic() - saved > task.settings.checkpoint_seconds:
                    save()
                if schedule.finished(state.step, state.best_step):
                    break
                task.check_stop()
                if restart and schedule.restarts(state.step):
                    restart(best)
                asked = time.monotonic()
                parts = next(batches)
                state.waiting_seconds += time.monotonic() - asked
                loss = step(parts, schedule.rate(state.step, [p.valid for p in state.curve]))
                if not math.isfinite(loss):
                    raise FloatingPointError(f"the loss is NaN at step {state.step + 1}")
                state.step += 1
                state.machine = machines
                state.losses.append(loss)
                state.positions += sum(part["document_mask"].size for part in parts)
                state.tokens += sum(int(part["document_mask"].sum()) for part in parts)
                meter.advance(note=f"loss {np.mean(state.losses[-100:]):.3f}")
        except KeyboardInterrupt:
            save()
            say(f"{task.label}: saved at step {state.step:,}")
            raise
    model.set_weights(best)
    return state


def _restarter(model: Any, variables: list[Any]) -> Callable[[list[Floats]], None]:
    """Sets the given weights, and puts all else back as it is now. So a restart needs nothing
    that a finished run does not keep.
    """
    weights = set(map(id, model.weights))
    fresh = [
        (variable, variable.numpy().copy()) for variable in variables if id(variable) not in weights
    ]

    def restart(best: list[Floats]) -> None:
        model.set_weights(best)
        for variable, value in fresh:
            variable.assign(value.copy())

    return restart


def _note_validation(task: Task, state: State, accuracy: float, seconds: float) -> None:
    loss = float(np.mean(state.losses))
    state.curve.append(Point(state.step, round(loss, 4), round(accuracy, 3), round(seconds, 1)))
    state.losses = []
    if round(accuracy, 3) > round(state.best_accuracy, 3):  # as a finished run's curve has it
        state.best_accuracy, state.best_step = accuracy, state.step
    say(f"{task.label}: step {state.step:,}, loss {loss:.3f}, validation {accuracy:.1f}%")
    if task.settings.tensorboard:
        _log_to_tensorboard(task.folder / "tensorboard", state.step, loss=loss, valid=accuracy)


def _log_to_tensorboard(folder: Path, step: int, **values: float) -> None:
    from tensorboard.summary import Writer

    writer = Writer(str(folder))
    for name, value in values.items():
        writer.add_scalar(name, value, step)
    writer.close()


def _batches(
    task: Task, batcher: Batcher, schedule: Schedule, start: int, few_shapes: bool
) -> Iterator[list[Batch]]:
    """The batches from step `start` on, in parts. Each depends on the seed and its step alone."""
    settings, seed, store = task.settings.training, task.settings.seed, batcher.questions.store
    chosen = training_questions(store, settings)
    first, skipped = divmod(start, schedule.per_epoch)
    planned = (
        indices
        for epoch in count(first)
        for indices in training_batches(store, chosen, settings.batch_size, seed, epoch)
    )
    for step, indices in enumerate(islice(planned, skipped, None), start):
        rng = np.random.default_rng([seed, step, 1])
        cut = in_parts(store, indices, settings.micro_batch)
        parts = [batcher.for_training(some, rng, settings.disguise) for some in cut]
        yield list(map(in_few_shapes, parts)) if few_shapes else parts


def _prefetched(batches: Iterator[list[Batch]]) -> Iterator[list[Batch]]:
    """Make the next batch while the current one trains."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(batches.__next__)
        while True:
            ready, coming = coming.result(), pool.submit(batches.__next__)
            yield ready
