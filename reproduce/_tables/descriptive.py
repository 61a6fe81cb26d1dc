"""Tables that need no training: the data's statistics, and the settings."""

from dataclasses import asdict

from reproduce._settings import flatten
from reproduce._stored import Json
from reproduce._tables.accuracy import without_folders
from reproduce._tables.experiment import Experiment
from reproduce.datasets._errors import MissingData
from reproduce.datasets._options import QuestionSet
from reproduce.datasets._statistics import printed_ceiling, spread


def statistics(experiment: Experiment) -> Json:
    cells = []
    for name, column in experiment.table.columns.items():
        settings = experiment.compose(experiment.row_overrides(None, column.dataset))
        try:
            experiment.require(str(column.dataset))
            prepared = experiment.data.split(settings, str(column.split))
        except MissingData as error:
            reason = without_folders(experiment, str(error))
            cells += [
                experiment.blank_cell(row, name) | {"reason": reason} for row in experiment.rows
            ]
            continue
        questions = QuestionSet(prepared.open(), settings.dataset.lowercase)
        values = {"questions": len(questions), "vocabulary": int((questions.counts > 0).sum())}
        for part in ("document", "query", "candidates"):
            values |= {f"{part}_{k}": v for k, v in spread(questions.store.rows[part]).items()}  # type: ignore[misc]
        shared = {
            "status": "measured",
            "n": len(questions),
            "comparable": "no" if prepared.differs else "full",
            "differences": [prepared.differs] if prepared.differs else [],
        }
        ceiling = (
            {} if column.split == "train" else {"ceiling": round(printed_ceiling(questions), 1)}
        )
        cells += [
            experiment.blank_cell(row, name) | shared | {"value": value}
            for row, value in (values | ceiling).items()
            if row in experiment.rows
        ]
    return experiment.result(cells)


def settings(experiment: Experiment) -> Json:
    cells = []
    for name in experiment.rows:
        values = dict(flatten(asdict(experiment.compose(experiment.row_overrides(name, None)))))
        for key, column in experiment.table.columns.items():
            cell, value = experiment.blank_cell(name, key), values[str(column.setting)]
            comparable = "full" if value == cell["paper"] else "no"
            cells.append(cell | {"status": "measured", "value": value, "comparable": comparable})
    return experiment.result(cells)
