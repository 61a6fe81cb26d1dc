"""Words that document and query share."""

import numpy as np

from reproduce.datasets.features import Array, BatchQuestions, feature


@feature("questions", "document", dtype="int32")
def in_query(batch: BatchQuestions) -> list[Array]:
    """qe-comm (Li et al. 2016): 1 at the document's tokens that the query has too."""
    return [np.isin(one.document, one.query) for one in batch.examples]


@feature("questions", "document", "query", dtype="bool")
def same_word(batch: BatchQuestions) -> list[Array]:
    return [one.document[:, None] == one.query for one in batch.examples]
