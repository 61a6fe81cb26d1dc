"""What a next-word model reads. Each token is its place among the batch's distinct words."""

import numpy as np

from reproduce.datasets.features import Array, BatchQuestions, feature
from reproduce.datasets.features.core import blank

_STRETCH = 50  # tokens: CBT's books have about this many for each named-entity question


@feature("words", dtype="int32")
def every_row(batch: BatchQuestions) -> Array:
    """Each word's embedding row, which is its rank by frequency; 0 if it has none."""
    return np.pad(batch.word_rows, (0, len(batch.new_vectors)))


@feature("questions", "stretch", dtype="int32")
def stretch(batch: BatchQuestions) -> list[Array]:
    """A piece of each document to learn from, each place plus one, so that 0 is padding."""
    found = []
    for document in batch.places[::2]:
        spare = max(0, len(document) - _STRETCH - 1)
        start = batch.rng.integers(spare + 1) if batch.rng else 0
        found.append(document[start : start + _STRETCH + 1] + 1)
    return found


@feature("questions", "text", dtype="int32")
def before_blank(batch: BatchQuestions) -> list[Array]:
    """The document, and the query up to its blank. Plus one, as in `stretch`."""
    texts = zip(batch.places[::2], batch.places[1::2], blank(batch), strict=True)
    return [np.concatenate([document, query[:at]]) + 1 for document, query, at in texts]


@feature("questions", "options", "ending", dtype="int32")
def endings(batch: BatchQuestions) -> list[Array]:
    """The query from its blank on, with each option's first mentioned word there. Plus one."""
    found = []
    texts = zip(batch.places[::2], batch.places[1::2], blank(batch), batch.mentions, strict=True)
    for document, query, at, mentions in texts:
        rows = np.tile(query[at:], (len(mentions), 1))
        rows[:, 0] = document[mentions.argmax(axis=1)]
        found.append(rows + 1)
    return found
