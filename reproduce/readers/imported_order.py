"""Which row of another system's predictions belongs to which question."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from reproduce.common.errors import InputError, at_line
from reproduce.datasets.formats import columns, values
from reproduce.datasets.formats.predictions import PredictionRow

Ids = list[str | None]


def id_key(rows: Sequence[PredictionRow], keys: Sequence[str], question_ids: Ids) -> str | None:
    """The key that holds the questions' ids, whatever its name. Else one named like an id."""
    with_ids = [key for key in keys if Counter(ids_under(key, rows)) == Counter(question_ids)]
    named = [key for key in keys if columns.plain(key) in columns.NAMES["id"]]
    alike = [
        key
        for key in keys
        if columns.plain(key).endswith(("_id", "index")) or re.search("[a-z]I[dD]$", key)
        if len(set(ids_under(key, rows))) == len(rows) > 1
    ]
    if not any(question_ids):
        with_ids = []
    both = [key for key in named if key in with_ids]
    return next(iter([*both, *with_ids, *named, *alike]), None)


def as_id(value: object) -> str | None:
    """A number's text is the same in JSON and in a spreadsheet."""
    if isinstance(value, dict):
        value = values.name(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return None if value in (None, "") else str(value).strip().strip("<>")


def ids_under(key: str, rows: Sequence[PredictionRow]) -> Ids:
    return [as_id(row.fields.get(key)) for row in rows]


def in_question_order(
    path: Path, rows: list[PredictionRow], key: str | None, question_ids: Ids
) -> list[PredictionRow]:
    """By id where both files have them, and else as they stand."""
    if len(rows) != len(question_ids):
        raise InputError(
            f"{path} has {len(rows):,} predictions for {len(question_ids):,} questions."
        )
    ids = ids_under(key, rows) if key else []
    if not any(ids) or ids == question_ids:
        return rows
    if not any(question_ids):
        counting = [[str(start + at) for at in range(len(rows))] for start in (0, 1)]
        if ids in counting:
            return rows
        raise InputError(
            f"{path} has ids under '{key}', and the questions have none to match them. If they "
            "have some under another name, give it with --column id=NAME."
        )
    wanted, by_id = Counter(question_ids), {}
    for own, row in zip(ids, rows, strict=True):
        if own is None or own not in wanted:
            raise at_line(path, row.place, f"the id {own!r} is no question's")
        if own in by_id or wanted[own] > 1:
            raise at_line(path, row.place, f"the id {own!r} stands twice")
        by_id[own] = row
    return [by_id[str(own)] for own in question_ids]
