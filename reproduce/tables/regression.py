"""Whether a cell has got worse than the committed one.

Both answered the same questions, so they are compared question by question. A sound change, or
another CPU, may act like another seed, so the spread between seeds is allowed for. Only the
committed seeds say what that spread is.
"""

import math
import statistics
from dataclasses import dataclass, replace

from reproduce.readers.info import Record
from reproduce.runs.identity.settings import identity_hash
from reproduce.runs.stored.records import Records
from reproduce.tables import bootstrap, cells
from reproduce.tables.result import Cell
from reproduce.tables.seed_noise import variance_of_difference

_ACCURACY_DEVIATIONS, _LOSS_DEVIATIONS = 2.5, 3.0
# Two or three seeds can agree by luck, so their spread is taken to be at least the usual one.
_LEAST_SEED_POINTS, _LEAST_SEED_SHARE_OF_LOSS = 0.75, 0.01
_ROUNDING = 0.01  # points, for a reader that does not learn


@dataclass(frozen=True)
class Side:
    cell: Cell
    records: Records

    @property
    def runs(self) -> list[Record]:
        return [self.records.read(run) for run in self.cell.runs or ()]

    @property
    def has_records(self) -> bool:
        return all(self.records.find(run) for run in self.cell.runs or ())


@dataclass(frozen=True)
class Change:
    ours: float
    committed: float
    tolerance: float

    @property
    def gap(self) -> float:
        return self.ours - self.committed


def in_accuracy(ours: Side, committed: Side) -> Change:
    new, old = ours.cell, committed.cell
    assert new.accuracy is not None and old.accuracy is not None
    if not new.seeds:
        return Change(new.accuracy, old.accuracy, _ROUNDING)
    if committed.has_records:
        first, second = (cells.scores(one.records, one.cell).mean(0) for one in (ours, committed))
        low, high = bootstrap.interval(first - second, cells.groups(ours.records, new))
    else:  # only the table was kept
        low, high = new.interval or (0.0, 0.0)
    of_questions = ((high - low) / 3.92) ** 2
    of_seeds = variance_of_difference(old.by_seed or [], len(new.by_seed or []), _LEAST_SEED_POINTS)
    tolerance = _ACCURACY_DEVIATIONS * math.sqrt(of_questions + of_seeds)
    return Change(new.accuracy, old.accuracy, tolerance)


def in_loss(ours: Side, committed: Side) -> Change | None:
    """The training loss is a mean over thousands of questions, and far steadier than an accuracy.

    None unless both sides trained with the same settings on the same questions.
    """
    if not committed.has_records:
        return None
    new, old = ours.runs, committed.runs
    if len({_training_of(run) for run in (*new, *old)}) != 1:
        return None
    shared_points = min(len(run.curve or ()) for run in (*new, *old))
    if not shared_points:
        return None
    new_losses, old_losses = (
        [(run.curve or [])[shared_points - 1].loss for run in runs] for runs in (new, old)
    )
    before = statistics.mean(old_losses)
    least = _LEAST_SEED_SHARE_OF_LOSS * abs(before)
    variance = variance_of_difference(old_losses, len(new_losses), least)
    return Change(statistics.mean(new_losses), before, _LOSS_DEVIATIONS * math.sqrt(variance))


def _training_of(run: Record) -> str:
    """The same for runs that differ only in their code and seed, and so in their start."""
    data = {name: "" if name == "init_from" else digest for name, digest in run.data.items()}
    return identity_hash(replace(run, code={}, data=data, seed=None))
