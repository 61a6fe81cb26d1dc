"""Tokens' tags, and words' frequency."""

from functools import lru_cache

import numpy as np

from reproduce.datasets.features import Array, BatchQuestions, feature
from reproduce.datasets.features.running_text import every_row
from reproduce.datasets.text.annotations import ENTITY, ENTITY_TYPES, LEMMA, PARTS_OF_SPEECH, POS

BINS = 5
TAGS = PARTS_OF_SPEECH, ENTITY_TYPES  # how many values each tag has


@lru_cache(maxsize=1)
def tagged(batch: BatchQuestions) -> list[Array]:
    """A document's tags, its query's, the next one's..."""
    return batch.tagger.tags(batch.written)


@feature("questions", "document", 2, dtype="int32")
def document_tags(batch: BatchQuestions) -> list[Array]:
    """Part of speech, and entity type."""
    return [tags[:, [POS, ENTITY]] for tags in tagged(batch)[::2]]


@feature("questions", "query", 2, dtype="int32")
def query_tags(batch: BatchQuestions) -> list[Array]:
    return [tags[:, [POS, ENTITY]] for tags in tagged(batch)[1::2]]


@feature("questions", "document", "query", dtype="bool")
def same_lemma(batch: BatchQuestions) -> list[Array]:
    pairs = zip(tagged(batch)[::2], tagged(batch)[1::2], strict=True)
    return [document[:, LEMMA, None] == query[:, LEMMA] for document, query in pairs]


@feature("words", dtype="int32")
def frequency_bins(batch: BatchQuestions) -> Array:
    """Fifths of the training words, from the commonest. Unseen words join the last."""
    rows = every_row(batch)
    return np.where(rows > 0, rows * BINS // batch.vocabulary_size, BINS - 1)
