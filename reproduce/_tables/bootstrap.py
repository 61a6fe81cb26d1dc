"""One method for intervals and comparisons: a seeded bootstrap over passages."""

import numpy as np

from reproduce.datasets._store import Ints
from reproduce.datasets._vocabulary import Floats

_RESAMPLES = 2000


def resampled_means(values: Floats, passages: Ints, seed: int = 0) -> Floats:
    """The mean of `values`, in percent, over sets of passages drawn with replacement."""
    _, passage = np.unique(passages, return_inverse=True)
    sums, sizes = np.bincount(passage, values), np.bincount(passage)
    # NumPy promises that RandomState's stream never changes, so old intervals stay checkable.
    rng = np.random.RandomState(seed)
    draws = (rng.randint(len(sums), size=len(sums)) for _ in range(_RESAMPLES))
    return np.array([100 * sums[draw].sum() / sizes[draw].sum() for draw in draws])


def central(samples: Floats) -> list[float]:
    """The 95% interval."""
    return [round(float(bound), 2) for bound in np.percentile(samples, [2.5, 97.5])]


def interval(values: Floats, passages: Ints) -> list[float]:
    """For credits, the accuracy's interval; for differences of credits, the paired test."""
    return central(resampled_means(values, passages))
