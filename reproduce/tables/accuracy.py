"""Tables of accuracy: the runs behind each cell, and the cells once they have run."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from reproduce.common.errors import MissingData
from reproduce.readers.interface import kind_of
from reproduce.runs.forecast import Awaited
from reproduce.runs.job import Job, make_job
from reproduce.tables import cells
from reproduce.tables.experiment import Experiment
from reproduce.tables.result import Cell, Result
from reproduce.tables.spec import Row


@dataclass
class Planned:
    """What stands behind one cell."""

    jobs: list[Job] = field(default_factory=list)
    missing: str | None = None
    wanted: bool = False  # whether this command may start its runs
    trains: bool = True  # false for a reader that does not learn
    awaited: list[Awaited] = field(default_factory=list)  # its runs, while their data is missing


Plan = dict[tuple[str, str], Planned]


def plan(experiment: Experiment) -> Plan:
    """Settle every row's settings first, so that a mistake in any is found before data is read."""
    table, chosen = experiment.table, experiment.settings
    todo = []
    for name, row in experiment.rows.items():
        source = table.rows[row.ensemble] if row.ensemble else row
        for key, column in experiment.columns.items():
            dataset = str(column.dataset)
            if source.overrides and dataset in (row.datasets or [dataset]):
                overrides = experiment.row_overrides(name, dataset)
                experiment.compose(overrides)
                wanted = name in (chosen.rows or [name]) and dataset in (
                    chosen.datasets or [dataset]
                )
                todo.append((name, key, dataset, str(column.split), overrides, wanted))
    found: Plan = {}
    for name, key, dataset, split, overrides, wanted in todo:
        settings = experiment.compose(overrides)
        trains = kind_of(settings).learns
        seeds = _seeds(experiment, name, dataset) if trains else [1]
        seeded = [replace(settings, seed=seed) for seed in seeds]
        if skipped := table.for_profile(experiment.profile).skip.get(dataset):
            found[name, key] = Planned([], skipped, wanted, trains)
            continue
        try:
            job = make_job(
                settings, overrides, experiment.data, [split], experiment.composer.config_dir
            )
        except MissingData as error:
            awaited = [Awaited(one, overrides, split, str(error)) for one in seeded]
            found[name, key] = Planned([], str(error), wanted, trains, awaited)
            continue
        jobs = [replace(job, settings=one) for one in seeded]
        found[name, key] = Planned(jobs, None, wanted, trains)
    return found


def _seeds(experiment: Experiment, name: str, dataset: str) -> list[int]:
    """An ensemble with no seeds of its own has its members' row's."""
    own, row = experiment.table.for_profile(experiment.profile), experiment.table.rows[name]
    seeds = experiment.settings.seeds or own.seeds_for.get(name) or row.seeds
    if row.ensemble and not seeds:
        return _seeds(experiment, row.ensemble, dataset)
    seeds = seeds or own.seeds_on.get(dataset) or own.seeds
    return list(dict.fromkeys(seeds or experiment.table.seeds))


def result(experiment: Experiment, planned: Plan, failures: Mapping[str, str]) -> Result:
    found = []
    for name, row in experiment.rows.items():
        for column in experiment.columns:
            cell = experiment.blank_cell(name, column)
            if (name, column) in planned:
                found.append(_outcome(experiment, row, cell, planned[name, column], failures))
            elif cell.paper is not None:
                found.append(replace(cell, status="quoted"))
    return cells.derived(experiment.records, experiment.result(found))


def _outcome(
    experiment: Experiment, row: Row, cell: Cell, planned: Planned, failures: Mapping[str, str]
) -> Cell:
    if planned.missing:
        return replace(cell, reason=without_folders(experiment, planned.missing))
    if failed := [f"{job.label}: {failures[job.id]}" for job in planned.jobs if job.id in failures]:
        return replace(cell, status="failed", reason=without_folders(experiment, "; ".join(failed)))
    first, records = planned.jobs[0], experiment.records
    (scored,) = first.scored.values()
    runs = [job.id for job in planned.jobs if not records.lacks(job.id, [scored])]
    if len(runs) < (2 if row.ensemble else 1):
        return replace(
            cell, reason="An ensemble needs two seeds or more." if runs else "Not run yet."
        )
    source = experiment.table.rows[row.ensemble] if row.ensemble else row
    data = [prepared.differs for prepared in first.inputs.values()]
    dataset = str(experiment.table.columns[cell.column].dataset)
    changed = experiment.changed_settings(source, first.settings, dataset)
    differences = [*dict.fromkeys(filter(None, [scored.differs, *data, source.differs, *changed]))]
    ran = [first.kind.described(records.read(runs[0]))]
    split = first.settings.dataset.splits[str(experiment.table.columns[cell.column].split)]
    if split.sample == scored.questions:
        ran.append(f"on a sample of {split.sample:,} questions")
    return replace(
        cell,
        status="measured",
        comparable="no" if scored.differs else "same_test" if differences else "full",
        differences=differences,
        runs=runs,
        set=scored.digest,
        ran=", ".join(filter(None, ran)) or None,
        ensemble=True if row.ensemble else None,
    )


def without_folders(experiment: Experiment, text: str) -> str:
    """Results get committed and shared, so they name no one's folders."""
    return text.replace(experiment.settings.data_dir.rstrip("/") + "/", "<data_dir>/")
