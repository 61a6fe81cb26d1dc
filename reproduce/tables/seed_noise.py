"""How much of a difference may be no more than the choice of seeds."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import replace

from reproduce.tables.result import Cell, Difference, SeedSpread

LEAST_SEED_DEVIATION = 0.5  # points; two or three seeds can agree by luck


def variance_of_difference(
    seeds: Sequence[float], other_seeds: int, least: float = LEAST_SEED_DEVIATION
) -> float:
    """Between the mean of these seeds' figures, and that of so many others which vary as much.

    Their deviation is taken to be at least `least`, since a single seed shows none.
    """
    deviation = max(least, statistics.stdev(seeds) if len(seeds) > 1 else 0.0)
    return deviation**2 * (1 / max(1, len(seeds)) + 1 / max(1, other_seeds))


def pooled(readers: Iterable[Sequence[float]]) -> SeedSpread | None:
    """From each reader's accuracies by seed. None if no reader has two."""
    several = [accuracies for accuracies in readers if len(accuracies) > 1]
    if not several:
        return None
    degrees = sum(len(accuracies) - 1 for accuracies in several)
    squares = sum(statistics.variance(one) * (len(one) - 1) for one in several)
    return SeedSpread(round(math.sqrt(squares / degrees), 3), degrees)


def half_width(spread: SeedSpread | None, seeds: Iterable[int]) -> float:
    """Of the 95% interval of a difference between means of so many seeds, by Student's t."""
    if not spread:
        multiple, deviation = 2.0, LEAST_SEED_DEVIATION
    else:
        from scipy.special import stdtrit

        multiple = float(stdtrit(spread.degrees, 0.975))
        deviation = max(spread.deviation, LEAST_SEED_DEVIATION)
    return multiple * deviation * math.sqrt(sum(1 / count for count in seeds))


def with_seed_noise(
    test: Difference, sides: Sequence[Cell], spread: SeedSpread | None
) -> Difference:
    """Two cells' difference, with an interval at least as wide as their seeds make it.

    A reader that does not learn has no seeds, and adds nothing.
    """
    seeds = [len(own) for own, cell in zip(test.by_seed, sides, strict=True) if cell.seeds]
    reach, (low, high) = half_width(spread, seeds), test.interval
    widened = [min(low, test.difference - reach), max(high, test.difference + reach)]
    return replace(test, interval=widened)
