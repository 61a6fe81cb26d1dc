"""What a Keras reader does with a few of its training questions, as a few dozen numbers.

They must be the same on every machine and backend, within rounding. So the weights come from
NumPy, and whatever Keras draws at random is told by its size alone.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import keras
import numpy as np
from keras import ops

from reproduce.config.schema import Settings
from reproduce.datasets.batches import Batcher
from reproduce.datasets.buckets import training_batches
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.token_store import Store, in_memory
from reproduce.datasets.vocabulary import Floats, Vocabulary
from reproduce.models.steps import scoring_step, training_step
from reproduce.readers.info import Figures, Point
from reproduce.training.schedule import Schedule, training_questions
from reproduce.training.wiring import loss_of, optimizer_of, wire

_QUESTIONS = 4
_SCORES = 12  # the best ones of each question
_LOWEST = -50.0  # stands for the score of an option that is never mentioned
_LARGE_WEIGHT = 1000  # numbers, from which a random weight's scale can be told
_ONE_PLATEAU = [Point(step=0, loss=0.0, valid=valid, seconds=0.0) for valid in (2.0, 1.0)]


def probe(settings: Settings, train: Store, helper: Any) -> Figures:
    questions = QuestionSet(
        in_memory(map(train.question, _sample(train))), settings.dataset.lowercase
    )
    vocabulary = _half_of_the_words(settings, questions)
    model = wire(settings.model, len(vocabulary))
    figures = {"initial scales": _initial_scales(model), "dropout": _switch_off_dropout(model)}
    _draw_weights(model.weights)

    batcher = Batcher(questions, vocabulary, model.input, helper=helper)
    every = np.arange(len(questions))
    batch = batcher.for_training(every, np.random.default_rng(0), settings.training.disguise)
    gradients = _GradientNorms()
    with _without_tracing():
        scoring_batch = batcher.for_scoring(every)
        scores = scoring_step(model, ["scores"])(scoring_batch)["scores"]
        loss = training_step(model, gradients, loss_of(settings), compiled=False)([batch], 0.0)
    best = [
        sorted(row[mask])[-_SCORES:]
        for row, mask in zip(scores, scoring_batch["option_mask"], strict=True)
    ]
    return figures | {
        "scores": [max(float(score), _LOWEST) for row in best for score in row],
        "loss": [loss],
        "gradients": sorted(gradients.norms),
        "updates": _updates(settings),
        **_schedule(settings, train),
    }


def _sample(train: Store) -> list[int]:
    """Short questions from all over the file, since each token costs time."""
    usable = np.flatnonzero(train.rows["usable"])
    parts = [part for part in np.array_split(usable, _QUESTIONS) if len(part)]
    return [int(part[train.rows["document"][part[:100]].argmin()]) for part in parts]


def _half_of_the_words(settings: Settings, questions: QuestionSet) -> Vocabulary:
    """The other half are then words that training has never seen."""
    dataset, size = settings.dataset, settings.model.embedding.size
    empty = Vocabulary([], dataset.shortlist is not None, dataset.lowercase, size, seed=0)
    return empty.with_words_of(questions, most=len(questions.words) // 2)


def _initial_scales(model: keras.Model) -> list[float]:
    scales = []
    for weight in model.get_weights():
        if weight.size >= _LARGE_WEIGHT or (weight.size > 1 and weight.min() == weight.max()):
            scales.append(float(np.sqrt(np.mean(np.square(weight)))))
    return sorted(scales)


def _switch_off_dropout(model: keras.Model) -> list[float]:
    """Returns the rates that were in use."""
    rates = []
    for layer in model._flatten_layers():
        if isinstance(layer, keras.layers.Dropout) and layer.rate:
            rates.append(float(layer.rate))
            layer.rate = 0.0
    return sorted(rates)


def _draw_weights(weights: Sequence[keras.Variable]) -> None:
    """Each is seeded by its shape, so that a layer's name or place in the code does not matter."""
    seen: Counter[tuple[int, ...]] = Counter()
    for weight in weights:
        shape = tuple(weight.shape)
        seen[shape] += 1
        if weight.name in ("table", "blank"):
            scale = 1.0
        elif len(shape) > 1:
            scale = 1.5 / np.sqrt(shape[-2])  # large enough that no attention is even
        else:
            scale = 0.25
        weight.assign(scale * _drawn([seen[shape], *shape], shape))


def _drawn(seed: Sequence[int], shape: tuple[int, ...]) -> Floats:
    # NumPy promises that RandomState's stream never changes.
    return np.asarray(np.random.RandomState(seed).standard_normal(shape), np.float32)


class _GradientNorms:
    """Stands where a training step has its optimiser, and moves no weight."""

    def __init__(self) -> None:
        self.norms: list[float] = []

    def apply(self, gradients: Sequence[Any], rate: Any) -> None:
        for gradient in gradients:
            if gradient is None:
                self.norms.append(0.0)
            else:
                dense = ops.convert_to_numpy(ops.convert_to_tensor(gradient, sparse=False))
                self.norms.append(float(np.linalg.norm(dense)))


def _updates(settings: Settings) -> list[float]:
    """Where the optimiser takes one small weight. The first gradient is large enough to clip."""
    weight = keras.Variable(_drawn([0], (4,)))
    start = weight.numpy().copy()
    optimiser = optimizer_of(settings, [weight])
    for step, size in enumerate((10 * settings.training.clip_norm, 0.1, 1e-4), start=1):
        gradient = ops.convert_to_tensor(size * _drawn([step], (4,)))
        optimiser.apply([gradient], ops.convert_to_tensor(np.float32(0.1)))
    return [float(change) for change in weight.numpy() - start]


def _schedule(settings: Settings, train: Store) -> Figures:
    training = settings.training
    chosen = training_questions(train, training)
    schedule = Schedule(training, len(chosen))
    steps = np.linspace(0, schedule.round_steps - 1, 8).astype(int).tolist()
    first_batch = training_batches(train, chosen, training.batch_size, seed=0, epoch=0)[0]
    return {
        "learning rates": [schedule.learning_rate(step, _ONE_PLATEAU) for step in steps],
        "steps": [float(schedule.steps)],
        "first batch": [float(first_batch.sum() % 101)],
    }


@contextmanager
def _without_tracing() -> Iterator[None]:
    """Tracing a graph takes seconds, and this one would run once."""
    if keras.backend.backend() != "tensorflow":
        yield
        return
    import tensorflow as tf

    before = tf.config.functions_run_eagerly()
    tf.config.run_functions_eagerly(True)
    try:
        yield
    finally:
        tf.config.run_functions_eagerly(before)
