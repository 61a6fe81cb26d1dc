"""How much training stands behind a cell. Only cells with one budget are set against each other."""

from reproduce.readers.info import Record
from reproduce.runs.stored.records import Records
from reproduce.tables.result import Cell

_SETTINGS = ["batch_size", "epochs", "max_steps", "restarts", "patience", "questions", "holdout"]
_SETTINGS += ["validations_without_gain", "least_gain"]


def same_budget(records: Records, first: Cell, second: Cell) -> bool:
    """The same training questions, start and limits. A reader that does not learn has no budget."""
    runs = [records.read(cell.runs[0]) for cell in (first, second) if cell.runs]
    return len({_budget(run) for run in runs if run.training}) < 2


def _budget(run: Record) -> tuple[object, ...]:
    limits = [run.config["training"].get(key) for key in _SETTINGS]
    return run.data.get("train"), run.data.get("init_from"), *limits
