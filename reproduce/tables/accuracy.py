"""The cells of a table of accuracies, once its runs have ended."""

from collections.abc import Mapping
from dataclasses import replace

from reproduce.runs.planning.job import Job
from reproduce.tables import cells
from reproduce.tables.experiment import Experiment
from reproduce.tables.planning import Plan, Planned
from reproduce.tables.result import NOT_RUN, Cell, Result


def result(experiment: Experiment, planned: Plan, failures: Mapping[str, str]) -> Result:
    found = []
    for row in experiment.rows:
        for column in experiment.columns:
            cell = experiment.blank_cell(row, column)
            if (row, column) in planned:
                cell = _outcome(experiment, cell, planned[row, column], failures)
                if cell.status == "missing" and not planned[row, column].wanted:
                    cell.asked_for = False
                found.append(cell)
            elif cell.paper is not None:
                found.append(replace(cell, status="quoted"))
    return cells.derived(experiment.records, experiment.result(found))


def _outcome(
    experiment: Experiment, cell: Cell, planned: Planned, failures: Mapping[str, str]
) -> Cell:
    if planned.missing:
        return replace(cell, reason=experiment.without_folders(planned.missing))
    failed = [job for job in (*planned.jobs, *planned.starts) if job.id in failures]
    if failed:
        reasons = "; ".join(f"{job.label}: {failures[job.id]}" for job in failed)
        return replace(cell, status="failed", reason=experiment.without_folders(reasons))
    done = [job for job in planned.jobs if not job.lacks_scores]
    if not done:
        return replace(cell, reason=NOT_RUN)
    if experiment.table.rows[cell.row].ensemble and len(done) < 2:
        return replace(cell, reason="An ensemble needs two seeds or more.")
    return _measured(experiment, cell, done)


def _measured(experiment: Experiment, cell: Cell, jobs: list[Job]) -> Cell:
    """It says what ran. `cells.derived` adds the figures."""
    first, row = jobs[0], experiment.source_of(cell.row)
    (scored,) = first.scored
    dataset = str(experiment.table.columns[cell.column].dataset)
    # Which questions chose the checkpoint matters only where the scored ones are the paper's.
    inputs = [one for name, one in first.inputs.items() if name == "train" or not scored.differs]
    changed = experiment.changed_settings(row, first.settings, dataset)
    differences = [
        scored.differs,
        *(prepared.differs for prepared in inputs),
        row.differs,
        "it starts from another run's weights" if first.settings.init_from else None,
        *map(str, changed),
    ]
    distinct = [text for text in dict.fromkeys(differences) if text]
    ran = [first.trainer.describe(experiment.records.read(first.id))]
    if first.settings.dataset.splits[scored.split].sample == scored.questions:
        ran.append(f"on a sample of {scored.questions:,} questions")
    if cut := experiment.records.read(first.id).sets[scored.digest].cut:
        ran.append(f"{cut:,} questions cut to fit its context")
    has_stretches = experiment.records.write_set(scored.open()).stretches is not None
    return replace(
        cell,
        status="measured",
        comparable="no" if scored.differs else "same_test" if distinct else "full",
        differences=distinct,
        changed=changed or None,
        runs=[job.id for job in jobs],
        set=scored.digest,
        by_stretches=has_stretches or None,
        ran=", ".join(text for text in ran if text) or None,
        ensemble=True if experiment.table.rows[cell.row].ensemble else None,
    )
