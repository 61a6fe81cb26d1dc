"""The features that every batch has. Each distinct word appears once, and tokens point at it."""

from collections.abc import Sequence

import numpy as np

from reproduce.datasets.features import Array, BatchQuestions, feature

CORE = (
    *("word_rows", "new_vectors", "document", "query", "document_mask", "query_mask"),
    *("blank", "mentions", "option_mask"),
)


@feature("words", dtype="int32")
def word_rows(batch: BatchQuestions) -> Array:
    """The embedding rows of the words that have one."""
    return batch.word_rows


@feature("words", "width", dtype="float32")
def new_vectors(batch: BatchQuestions) -> Array:
    """Fixed vectors of the remaining words."""
    return batch.new_vectors


@feature("questions", "document", dtype="int32")
def document(batch: BatchQuestions) -> Sequence[Array]:
    """Each token's place among the batch's words."""
    return batch.places[::2]


@feature("questions", "query", dtype="int32")
def query(batch: BatchQuestions) -> Sequence[Array]:
    """Each token's place among the batch's words."""
    return batch.places[1::2]


@feature("questions", "document", dtype="bool")
def document_mask(batch: BatchQuestions) -> list[Array]:
    """True at real tokens."""
    return [np.ones(len(one.document), bool) for one in batch.examples]


@feature("questions", "query", dtype="bool")
def query_mask(batch: BatchQuestions) -> list[Array]:
    """True at real tokens."""
    return [np.ones(len(one.query), bool) for one in batch.examples]


@feature("questions", dtype="int32")
def blank(batch: BatchQuestions) -> Array:
    """The blank's position in the query."""
    return np.array([(one.query == batch.questions.blank).argmax() for one in batch.examples])


@feature("questions", "options", "document", dtype="bool")
def mentions(batch: BatchQuestions) -> Sequence[Array]:
    """True where an option stands in the document."""
    return batch.mentions


@feature("questions", "options", dtype="bool")
def option_mask(batch: BatchQuestions) -> list[Array]:
    """True at real options."""
    return [np.ones(len(rows), bool) for rows in batch.mentions]
