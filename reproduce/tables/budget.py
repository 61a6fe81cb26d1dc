"""How much training stands behind a cell. Only cells with one budget are set against each other."""

from reproduce.runs.records import Records
from reproduce.tables.result import Cell

_SETTINGS = ("batch_size", "epochs", "max_steps", "restarts", "patience", "questions", "holdout")


def same_budget(records: Records, first: Cell, second: Cell) -> bool:
    """The same training questions, start and limits. A reader that does not learn has no budget."""
    found = [records.read(cell.runs[0]) for cell in (first, second) if cell.runs]
    budgets = {
        (
            *map(record.data.get, ("train", "init_from")),
            *map(record.config["training"].get, _SETTINGS),
        )
        for record in found
        if record.training
    }
    return len(budgets) < 2
