"""How long a training step takes on this machine's device, timed on random questions."""

import time
from collections.abc import Iterator
from statistics import median

import numpy as np

from reproduce.common import backend
from reproduce.config.schema import DataSize, Settings
from reproduce.datasets.batches import Batcher
from reproduce.datasets.buckets import in_parts
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.question import BLANK, Question
from reproduce.datasets.token_store import in_memory
from reproduce.datasets.vocabulary import Vocabulary
from reproduce.models.steps import training_step
from reproduce.training.wiring import loss_of, optimizer_of, wire

_TIMED_STEPS = 3
_QUERY_SHARE = 0.07  # of a question's tokens, as in CBT
_CANDIDATES = 10
_ZIPF_EXPONENT = 1.24  # gives 32 documents about 2,100 distinct words, as in CBT


def step_seconds(settings: Settings, size: DataSize) -> float:
    training, dataset = settings.training, settings.dataset
    words = [f"word{rank}" for rank in range(min(size.words, dataset.shortlist or size.words))]
    vocabulary = Vocabulary(words, False, False, settings.model.embedding.size, seed=0)
    store = in_memory(_questions(words, size.tokens, training.batch_size))

    model = wire(settings.model, len(vocabulary))
    optimiser = optimizer_of(settings, model)
    precision = backend.use_precision(training.precision)
    step = training_step(model, optimiser, loss_of(settings), precision, training.xla)
    batcher = Batcher(QuestionSet(store, False), vocabulary, model.input)
    rng = np.random.default_rng(0)
    parts = in_parts(store, np.arange(len(store)), training.micro_batch)
    batch = [batcher.for_training(part, rng, training.disguise) for part in parts]

    float(step(batch, training.learning_rate))  # the first one traces and compiles
    seconds = []
    for _ in range(_TIMED_STEPS):
        started = time.perf_counter()
        float(step(batch, training.learning_rate))
        seconds.append(time.perf_counter() - started)
    return median(seconds)


def _questions(words: list[str], tokens: int, count: int) -> Iterator[Question]:
    """Their words follow Zipf's law, since a word is projected only once in a batch."""
    rng = np.random.default_rng(0)
    weights = 1 / np.arange(1, len(words) + 1) ** _ZIPF_EXPONENT
    in_query = round(_QUERY_SHARE * tokens)
    for ranks in rng.choice(len(words), (count, tokens), p=weights / weights.sum()):
        text = [words[rank] for rank in ranks]
        document, query = text[in_query:], [BLANK, *text[:in_query]]
        candidates = list(dict.fromkeys(document))[:_CANDIDATES]
        yield Question(document, query, candidates[0], candidates)
