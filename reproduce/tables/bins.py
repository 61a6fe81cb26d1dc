"""Questions in bins of a count, such as their length."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from reproduce.datasets.token_store import Ints

DOCUMENT_TOKENS, QUERY_TOKENS = range(0, 800, 100), range(0, 90, 10)  # where their bins start


def in_bins(values: Ints, starts: Sequence[int]) -> dict[str, Ints]:
    """A label to its questions. The last bin is open."""
    labels = [
        str(start) if end == start + 1 else f"{start}–{end - 1}" for start, end in pairwise(starts)
    ]
    labels.append(f"{starts[-1]}+")
    bins = np.searchsorted(starts, values, "right") - 1
    return {label: np.flatnonzero(bins == at) for at, label in enumerate(labels)}
