"""One method for intervals and comparisons: a seeded bootstrap over groups of questions.

Questions that share text are not independent. So a group is a passage or, where passages overlap
as those of CBT do, a stretch of neighbouring passages.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from reproduce.datasets.token_store import Ints
from reproduce.datasets.vocabulary import Floats

_RESAMPLES = 2000
_MOST_KEPT = 4000  # groups whose draws are small enough to keep


def interval(values: Floats, groups: Ints) -> list[float]:
    """For questions' scores, the accuracy's interval. For differences, the paired test."""
    return central(resampled_means(values, groups))


def resampled_means(values: Floats, groups: Ints, seed: int = 0) -> Floats:
    """The mean of `values`, in percent, over sets of groups drawn with replacement."""
    _, group = np.unique(groups, return_inverse=True)
    totals = np.stack([np.bincount(group, values), np.bincount(group)], axis=1)
    if len(totals) <= _MOST_KEPT:
        sums, sizes = (_draws(len(totals), seed) @ totals).T
    else:
        sums, sizes = np.array([draw @ totals for draw in _each_draw(len(totals), seed)]).T
    means: Floats = 100 * sums / sizes
    return means


def central(samples: Floats) -> list[float]:
    """The 95% interval."""
    return [round(float(bound), 2) for bound in np.percentile(samples, [2.5, 97.5])]


def _each_draw(count: int, seed: int) -> Iterator[Ints]:
    """For each resample, how often each group was drawn."""
    # NumPy promises that RandomState's stream never changes, so old intervals stay checkable.
    rng = np.random.RandomState(seed)
    for _ in range(_RESAMPLES):
        yield np.bincount(rng.randint(count, size=count), minlength=count)


@lru_cache(maxsize=8)
def _draws(count: int, seed: int) -> Floats:
    return np.array(list(_each_draw(count, seed)), np.float64)
