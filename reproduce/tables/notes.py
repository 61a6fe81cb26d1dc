"""What stands under a table: how to read it, why cells are empty, and what differs."""

import re
from collections import defaultdict

from reproduce.tables.result import NOT_RUN, Cell, Result

MARKS: dict[str | None, str] = {"same_test": "†", "no": "‡"}
_LEGEND = {
    "†": "† The paper's evaluation file, but other training data or settings.",
    "‡": "‡ Not the paper's data or setting, so not comparable with its figure.",
}
_SETTING = re.compile(r"([\w.]+)=(\S+) \(paper: (\S+)\)")
_VALUES = {"True": "on", "False": "off", "None": "none"}
_IN_WORDS = {
    "dataset.lowercase": "lower-casing",
    "dataset.shortlist": "limit on the vocabulary",
    "model.embedding.characters": "size of the characters' vector",
    "model.embedding.dropout": "dropout on embeddings",
    "model.embedding.fold_case": "lower-case vectors for capitalised words",
    "model.embedding.frozen": "frozen embeddings",
    "model.embedding.l2": "L2 penalty on embeddings",
    "model.embedding.match_scale": "random vectors at the pretrained scale",
    "model.embedding.pretrained_size": "size of the pretrained vectors",
    "model.embedding.rescale": "scale of the pretrained vectors",
    "model.embedding.size": "embedding size",
    "model.encoder.dropout": "dropout",
    "model.encoder.fine_tune": "fine-tuning",
    "model.encoder.hidden": "hidden size",
    "model.head.dropout": "dropout in the head",
    "model.loss.ranking.weight": "weight of the ranking loss",
    "optimizer._target_": "optimiser",
    "training.among_candidates": "loss over the candidates alone",
    "training.batch_size": "batch size",
    "training.clip_norm": "gradient clipping",
    "training.decay": "factor of the learning rate on a plateau",
    "training.disguise": "word dropout",
    "training.epochs": "most epochs",
    "training.holdout": "training questions held out to choose the checkpoint",
    "training.lazy_embedding": "lazy embedding updates",
    "training.learning_rate": "learning rate",
    "training.max_steps": "limit on steps",
    "training.patience": "epochs of patience",
    "training.precision": "precision",
    "training.questions": "sample of training questions",
    "training.restarts": "restarts of the schedule",
    "training.schedule": "learning-rate schedule",
    "training.validations_per_epoch": "validations an epoch",
    "training.warmup": "warm-up steps",
    "training.xla": "XLA",
}


def reading(table: Result) -> list[str]:
    """For the forms that show intervals and differences."""
    found = ["Figures marked 'paper' are quoted; the others are our own."]
    if any(cell.accuracy is not None for cell in table.cells):
        drawn = (
            "stretches of text" if any(cell.by_stretches for cell in table.cells) else "passages"
        )
        found.append(f"Accuracy in percent, mean over seeds, with its 95% interval over {drawn}.")
    if table.versus:
        found.append(f"Signed figures: the paired difference from {table.rows[table.versus]}.")
        if any(cell.ran and cell.row != table.versus and not cell.versus for cell in table.cells):
            found.append("Rows with other training questions or limits than it get none.")
    return found


def caveats(table: Result, settings: bool = True) -> list[str]:
    """Without `settings`, only the differences in data and method."""
    marks = {MARKS.get(cell.comparable) for cell in table.cells}
    found = [text for mark, text in _LEGEND.items() if mark in marks] + table.notes
    for label, count in zip(table.rows.values(), table.alone_right or (), strict=False):
        found.append(f"Questions that only {label} gets right: {count}.")
    if table.costs:
        devices = sorted({device for cost in table.costs.values() for device in cost.devices})
        found.append(
            "Parameters are those that were trained. Minutes are the wall-clock time of training "
            f"and its validations, on {' or '.join(devices)}."
        )
    reasons, differences = defaultdict(list), defaultdict(list)
    for cell in table.cells:
        if cell.reason and cell.reason != NOT_RUN:
            reasons[cell.status, cell.reason].append(cell)
        for difference in cell.differences or ():
            if settings or not _SETTING.fullmatch(difference):
                differences[_in_words(difference)].append(cell)
    for (status, reason), group in reasons.items():
        found.append(f"{status.capitalize()} ({scope(table, group)}): {reason}")
    scoped = defaultdict(list)
    for difference, group in differences.items():
        scoped[scope(table, group)].append(difference)
    return found + [f"Differs ({where}): {'; '.join(texts)}." for where, texts in scoped.items()]


def scope(table: Result, group: list[Cell]) -> str:
    """Name the rows and columns of some cells, briefly."""
    by_row: dict[str, list[Cell]] = defaultdict(list)
    by_columns: dict[frozenset[str], list[Cell]] = defaultdict(list)
    for cell in group:
        by_row[cell.row].append(cell)
    for cells in by_row.values():
        by_columns[frozenset(cell.column for cell in cells)] += cells
    blocks = by_columns.values()
    whole = {(cell.row, cell.column) for cell in table.cells if cell.status != "quoted"}
    spanned = {key for key in whole if key[0] in by_row and any(key[1] in c for c in by_columns)}
    exact = len(spanned) == len(group)
    return " and ".join(_block(table, cells) for cells in ([group] if exact else blocks))


def _block(table: Result, group: list[Cell]) -> str:
    run = [cell for cell in table.cells if cell.status != "quoted"]
    rows, columns = {cell.row for cell in group}, {cell.column for cell in group}
    parts = []
    if rows == {cell.row for cell in run if cell.seeds}:
        parts.append("trained readers")
    elif rows != {cell.row for cell in run if cell.column in columns} or _is_diagonal(run):
        parts.append(" / ".join(label for key, label in table.rows.items() if key in rows))
    if columns != {cell.column for cell in run if cell.row in rows and cell.status == "measured"}:
        parts.append(", ".join(label for key, label in table.columns.items() if key in columns))
    return " on ".join(parts) or "all"


def _is_diagonal(cells: list[Cell]) -> bool:
    """Several rows, each with a column of its own: neither then tells the other."""
    return (
        len({cell.row for cell in cells}) == len({cell.column for cell in cells}) == len(cells) > 1
    )


def _in_words(difference: str) -> str:
    if not (found := _SETTING.fullmatch(difference)):
        return difference
    key, *values = found.groups()
    is_switch = "True" in values or "False" in values
    ours, theirs = ("off" if is_switch and v == "None" else _VALUES.get(v, v) for v in values)
    if key.endswith("._target_"):
        ours, theirs = (name.rpartition(".")[2] for name in values)
    return f"{_IN_WORDS.get(key, key)} {ours} (paper: {theirs})"
