"""How much of a difference may be no more than the choice of seeds."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import replace

from reproduce.tables.result import Cell, Difference

LEAST_SEED_DEVIATION = 0.5  # points; two or three seeds can agree by luck


def seed_variance(accuracies: Sequence[float]) -> float:
    """Of one seed's accuracy. A single seed shows no spread, so it gets the least that we allow."""
    deviation = statistics.stdev(accuracies) if len(accuracies) > 1 else 0.0
    return max(deviation, LEAST_SEED_DEVIATION) ** 2


def with_seed_noise(test: Difference, first: Cell, second: Cell) -> Difference:
    """The two cells' difference, with an interval of at least twice its error between seeds.

    A reader that does not learn has no seeds, and adds nothing.
    """
    sides = [side for side, cell in zip(test.by_seed, (first, second), strict=True) if cell.seeds]
    error = math.sqrt(sum(seed_variance(side) / len(side) for side in sides))
    low, high = test.interval
    widened = [min(low, test.difference - 2 * error), max(high, test.difference + 2 * error)]
    return replace(test, interval=widened)
