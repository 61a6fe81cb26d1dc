"""The time and memory that a reader's training takes on this machine, from a few real steps."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reproduce.common import backend
from reproduce.config.schema import Settings
from reproduce.datasets.batches import Batcher
from reproduce.datasets.buckets import in_parts
from reproduce.datasets.features import Batch
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.question import Question
from reproduce.datasets.token_store import in_memory
from reproduce.datasets.vocabulary import Vocabulary
from reproduce.training.trainer import Pretrained, trainer_for

_MOST_STEPS, _ENOUGH_SECONDS = 3, 3.0


@dataclass(frozen=True)
class Trial:
    settings: Settings
    pretrained: Pretrained | None
    words: int  # in the training text
    usual: Sequence[Question]  # a batch of the mean length
    longest: Sequence[Question]


@dataclass(frozen=True)
class StepTime:
    seconds: float
    seconds_to_make: float  # its batch, the first time that its questions are met
    peak_bytes: int  # of the process, and not of a GPU
    device: str


def measured(trial: Trial) -> StepTime:
    """It needs a process of its own."""
    settings, training = trial.settings, trial.settings.training
    trainer_for(settings).set_up_process()
    from reproduce.models.steps import training_step
    from reproduce.training.wiring import helpers_of, loss_of, optimizer_of, wire

    questions = QuestionSet(in_memory([*trial.usual, *trial.longest]), settings.dataset.lowercase)
    empty = Vocabulary([], False, False, settings.model.embedding.size, seed=0)
    vocabulary = empty.with_words_of(questions)
    rows = max(len(vocabulary), min(trial.words, settings.dataset.shortlist or trial.words))
    model = wire(settings.model, rows, trial.pretrained)
    precision = backend.use_precision(training.precision)
    optimiser = optimizer_of(settings, model)
    step = training_step(model, optimiser, loss_of(settings), precision, training.xla)
    helpers = helpers_of(settings, trial.pretrained, cache=None)
    batcher = Batcher(questions, vocabulary, model.input, helpers=helpers)

    def batch_of(indices: range) -> list[Batch]:
        parts = in_parts(questions.store, np.array(indices), training.micro_batch)
        rng = np.random.default_rng(0)
        return [batcher.for_training(part, rng, training.disguise) for part in parts]

    # The first step traces and compiles.
    longest = range(len(trial.usual), len(questions))[: training.micro_batch]
    float(step(batch_of(longest), training.learning_rate))
    started = time.perf_counter()
    batch = batch_of(range(len(trial.usual)))
    seconds_to_make = time.perf_counter() - started
    seconds: list[float] = []
    while len(seconds) < _MOST_STEPS and sum(seconds) < _ENOUGH_SECONDS:
        started = time.perf_counter()
        float(step(batch, training.learning_rate))
        seconds.append(time.perf_counter() - started)
    return StepTime(min(seconds), seconds_to_make, backend.peak_bytes(), backend.device())
