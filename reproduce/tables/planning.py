"""The runs behind each cell of a table of accuracies."""

from dataclasses import dataclass, field, replace

from reproduce.common.errors import MissingData
from reproduce.config.overrides import written
from reproduce.readers.info import ABOUT
from reproduce.runs.planning.forecast import Awaited
from reproduce.runs.planning.job import Job, make_job
from reproduce.runs.stored.folder import read_info
from reproduce.tables.experiment import Experiment
from reproduce.tables.result import Key
from reproduce.training.trainer import trainer_for


@dataclass
class Planned:
    """What stands behind one cell."""

    wanted: bool  # whether this command may start its runs
    trains: bool  # false for a reader that does not learn
    jobs: list[Job] = field(default_factory=list)
    missing: str | None = None  # why its data cannot be had
    awaited: list[Awaited] = field(default_factory=list)  # its runs that cannot be planned yet
    starts: list[Job] = field(default_factory=list)  # that must be trained before those can be


Plan = dict[Key, Planned]


def cells_to_run(experiment: Experiment) -> dict[Key, list[str]]:
    """The overrides of each cell that has a reader."""
    found = {}
    for name in experiment.rows:
        for key, column in experiment.columns.items():
            if experiment.table.has_runs(name, key) and experiment.source_of(name).overrides:
                found[name, key] = experiment.row_overrides(name, column.dataset)
    return found


def plan(experiment: Experiment, starts_are_trained: bool = False) -> Plan:
    cells = cells_to_run(experiment)
    for overrides in cells.values():
        experiment.compose(overrides)  # so that a mistake in any row is found before data is read
    return {
        (row, column): _cell(experiment, row, column, starts_are_trained) for row, column in cells
    }


def _cell(experiment: Experiment, row: str, column: str, starts_are_trained: bool) -> Planned:
    dataset = str(experiment.table.columns[column].dataset)
    split = str(experiment.table.columns[column].split)
    overrides = experiment.row_overrides(row, dataset)
    settings = experiment.compose(overrides)
    planned = Planned(experiment.asks_for(row, dataset), trainer_for(settings).learns)
    seeds = experiment.seeds(row, dataset) if planned.trains else [1]
    seeded = [replace(settings, seed=seed) for seed in seeds]
    if reason := experiment.table.for_profile(experiment.profile).skip.get(dataset):
        return replace(planned, missing=reason)
    start_row = experiment.source_of(row).start_from
    try:
        job = _job(experiment, overrides, [split])
        start = None
        if start_row:
            start = _job(experiment, experiment.row_overrides(start_row, dataset), ["valid"])
    except MissingData as error:
        awaited = [Awaited(one, overrides, split, str(error)) for one in seeded]
        return replace(planned, missing=str(error), awaited=awaited)

    for one in seeded:
        own = replace(job, settings=one, for_ensemble=bool(experiment.table.rows[row].ensemble))
        if not start:
            planned.jobs.append(own)
            continue
        own_start = replace(start, settings=replace(start.settings, seed=one.seed, force=False))
        if further := _further(own, own_start, starts_are_trained):
            planned.jobs.append(further)
        else:
            waiting = replace(one, init_from=str(own_start.folder))
            planned.awaited.append(Awaited(waiting, overrides, split, reason=None))
            planned.starts.append(own_start)
    if experiment.records.can_vote([one.id for one in planned.jobs], job.scored[0].digest):
        planned.jobs = [replace(one, for_ensemble=False) for one in planned.jobs]
    return planned


def _job(experiment: Experiment, overrides: list[str], splits: list[str]) -> Job:
    settings = experiment.compose(overrides)
    return make_job(settings, overrides, experiment.composer, experiment.data, splits)


def _further(job: Job, start: Job, starts_are_trained: bool) -> Job | None:
    """The job, as one that starts from the other's weights. None while those are not known.

    A record holds the digest of its run's weights, so records alone are enough to fill the cell.
    """

    def from_weights(digest: str | None) -> Job:
        settings = replace(job.settings, init_from=str(start.folder))
        overrides = [*job.overrides, written("init_from", start.folder)]
        return replace(job, settings=settings, overrides=overrides, first_weights=digest)

    if job.settings.force and not starts_are_trained:
        return None  # its start may be trained again too
    record = start.records.find(start.id)
    if record and not job.settings.force:
        recorded = from_weights(record.weights)
        if not recorded.lacks_scores:
            return recorded
    if (start.folder / ABOUT).exists():
        return from_weights(read_info(start.folder).weights)
    return None
