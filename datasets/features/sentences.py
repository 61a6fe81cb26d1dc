"""Which sentence a token is in."""

from collections.abc import Sequence

import numpy as np

from reproduce.datasets.features import Array, BatchQuestions, feature
from reproduce.datasets.text import treebank


@feature("questions", "document", dtype="int32")
def sentence_numbers(batch: BatchQuestions) -> list[Array]:
    """From 0. A sentence ends at `.`, `!` or `?`, with any closing quotes."""
    return [numbered(document) for document in batch.written[::2]]


def numbered(tokens: Sequence[str]) -> Array:
    lengths = [*map(len, treebank.sentences(list(tokens)))]
    return np.repeat(np.arange(len(lengths)), lengths)
