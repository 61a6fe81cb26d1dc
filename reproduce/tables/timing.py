"""Tables of training time: each row's step, relative to the first row's."""

from dataclasses import replace

import numpy as np

from reproduce.benchmark import contest, workload
from reproduce.common.errors import MissingData
from reproduce.tables import bootstrap
from reproduce.tables.experiment import Experiment
from reproduce.tables.result import VECTORS, Cell, Result

_ROUNDS = 12


def result(experiment: Experiment) -> Result:
    cells = [cell for column in experiment.columns for cell in _column(experiment, column)]
    table = experiment.result(cells)
    method = f"Total time of {_ROUNDS} training steps, interleaved, with its 95% interval."
    return replace(table, notes=[method, *table.notes])


def _column(experiment: Experiment, name: str) -> list[Cell]:
    dataset, rows = str(experiment.table.columns[name].dataset), experiment.rows
    every = {key: experiment.compose(experiment.row_overrides(key, dataset)) for key in rows}
    try:
        experiment.require(dataset)
        loads = {key: workload.make(s, experiment.data, _ROUNDS) for key, s in every.items()}
    except MissingData as error:
        reason = experiment.without_folders(str(error))
        return [replace(experiment.blank_cell(row, name), reason=reason) for row in rows]
    timed = contest.hold({key: ("ours", load) for key, load in loads.items()}, ["train"])
    seconds = {key: np.array(found.seconds["train"]) for key, found in timed.items()}
    reference = next(iter(seconds.values()))
    draws = np.random.RandomState(0).randint(_ROUNDS, size=(2000, _ROUNDS))
    cells = []
    for key, own in seconds.items():
        changed = experiment.changed_settings(rows[key], every[key], dataset)
        shapes = [
            one for one in changed if one.setting.startswith("model.") and one.setting != VECTORS
        ]
        measured = replace(
            experiment.blank_cell(key, name),
            status="measured",
            value=round(float(own.sum() / reference.sum()), 3),
            interval=bootstrap.central(own[draws].sum(1) / reference[draws].sum(1)),
            n=_ROUNDS,
            seconds=own.round(4).tolist(),
            comparable="no",
            differences=[
                f"timed on {timed[key].device}",
                *filter(None, [rows[key].differs]),
                *map(str, shapes),
            ],
            changed=shapes or None,
        )
        cells.append(measured)
    return cells
