"""The time and memory that runs should take.

Each trainer has a formula. Timing a reader takes some seconds, so only the few that make up most of
the work are timed, and the formula is corrected by what they show.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from reproduce.config.schema import DataSize, Settings
from reproduce.runs.planning.job import Job
from reproduce.training.trainer import Cost, trainer_for

WORTH_TIMING = 600  # seconds by the formula, of all the runs together
_MOST_TIMED = 3  # readers


@dataclass(frozen=True)
class Work:
    """What is left to do of one run."""

    settings: Settings
    size: DataSize
    cost: Cost  # by the formula

    @classmethod
    def of(cls, job: Job) -> Self:
        size = DataSize()
        if "train" in job.inputs:
            store = job.inputs["train"].open()
            lengths = store.rows["document"] + store.rows["query"]
            size = DataSize(len(store), round(lengths.mean()), int(lengths.max()), len(store.words))
        cost = job.trainer.cost(size)
        if job.is_trained:
            cost = replace(cost, seconds=0.0)
        return cls(job.settings, size, cost)

    @classmethod
    def expected(cls, settings: Settings) -> Self:
        """Before the data is there, from its published statistics."""
        split = settings.dataset.splits["train"]
        size = replace(split.expected, questions=split.questions or split.expected.questions)
        return cls(settings, size, trainer_for(settings).cost(size))

    @property
    def reader(self) -> str:
        """The same for runs whose steps take equally long."""
        return repr((self.settings.model, self.settings.training.precision, self.size))


def forecast(works: Sequence[Work]) -> tuple[list[Cost], str | None]:
    """A cost for each, and the device on which they were timed, if any was."""
    seconds: Counter[str] = Counter()
    for work in works:
        if trainer_for(work.settings).can_be_timed:
            seconds[work.reader] += round(work.cost.seconds)
    if sum(work.cost.seconds for work in works) < WORTH_TIMING:
        return [work.cost for work in works], None

    by_reader = {work.reader: work for work in works}
    corrections, device = {}, None
    for reader, _ in seconds.most_common(_MOST_TIMED):
        work = by_reader[reader]
        trainer = trainer_for(work.settings)
        if timing := trainer.timed(work.size):
            corrections[reader] = timing.seconds / trainer.cost(work.size).seconds
            device = timing.device
    usual = sum(corrections.values()) / len(corrections) if corrections else 1.0
    return [
        replace(work.cost, seconds=work.cost.seconds * corrections.get(work.reader, usual))
        for work in works
    ], device
