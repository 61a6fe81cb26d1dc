"""Tables that need no training: the data's statistics, and the settings."""

from dataclasses import asdict, replace

from reproduce.common.errors import MissingData
from reproduce.config.checks import flatten
from reproduce.datasets.likeness import blanks_found, character
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.statistics import printed_ceiling, spread
from reproduce.tables.experiment import Experiment
from reproduce.tables.result import Result
from reproduce.tables.spec import Column


def statistics(experiment: Experiment) -> Result:
    cells = []
    for name, column in experiment.columns.items():
        try:
            questions, differs = _questions(experiment, column)
            values = _values(questions, evaluation=column.split != "train")
            if column.imitates:
                official, _ = _questions(experiment, experiment.table.columns[column.imitates])
                values["blanks_found"] = blanks_found(questions.store, official.store)
        except MissingData as error:
            reason = experiment.without_folders(str(error))
            cells += [
                replace(experiment.blank_cell(row, name), reason=reason) for row in experiment.rows
            ]
            continue
        cells += [
            replace(
                experiment.blank_cell(row, name),
                status="measured",
                value=value,
                n=len(questions),
                comparable="no" if differs else "full",
                differences=[differs] if differs else [],
            )
            for row, value in values.items()
            if row in experiment.rows
        ]
    return experiment.result(cells)


def _questions(experiment: Experiment, column: Column) -> tuple[QuestionSet, str | None]:
    """A column's questions, and why they are not the paper's."""
    experiment.require(str(column.dataset))
    overrides = [*column.overrides, *experiment.row_overrides(None, column.dataset)]
    settings = experiment.compose(overrides)
    prepared = experiment.data.split(settings, str(column.split))
    return QuestionSet(prepared.open(), settings.dataset.lowercase), prepared.differs


def _values(questions: QuestionSet, evaluation: bool) -> dict[str, float]:
    """Training sets are large, so they get only what needs no pass over their questions."""
    values: dict[str, float] = {
        "questions": len(questions) + questions.store.malformed,
        "vocabulary": int((questions.counts > 0).sum()),
    }
    for part in ("document", "query", "candidates"):
        values |= {f"{part}_{k}": v for k, v in spread(questions.store.rows[part]).items()}
    if evaluation:
        values |= {"ceiling": round(printed_ceiling(questions), 1), **character(questions.store)}
    return values


def settings(experiment: Experiment) -> Result:
    cells = []
    for name in experiment.rows:
        values = dict(flatten(asdict(experiment.compose(experiment.row_overrides(name, None)))))
        for key, column in experiment.columns.items():
            cell, value = experiment.blank_cell(name, key), values[str(column.setting)]
            cell.comparable = "full" if value == cell.paper else "no"
            cells.append(replace(cell, status="measured", value=value))
    return experiment.result(cells)
