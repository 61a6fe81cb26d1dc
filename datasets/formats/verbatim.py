"""The rows that `export-data` writes. They are read as an official file is: token for token."""

from collections.abc import Mapping
from typing import Any

from reproduce.datasets.formats import values
from reproduce.datasets.question import Question

FIELDS = {
    "id": str,
    "document": list,
    "query": list,
    "answer": str,
    "candidates": list,
    "other_answers": list,
    "by_words": bool,
    "verbatim": bool,
}


def row_of(question: Question, name: str) -> dict[str, Any]:
    return {
        "id": name,
        "document": question.document,
        "query": question.query,
        "answer": question.answer,
        "candidates": question.candidates,
        "other_answers": question.other_answers or None,
        "by_words": question.by_words or None,
        "verbatim": True,
    }


def is_one(row: Any) -> bool:
    """A row whose text the user has since joined into strings is an ordinary one again."""
    if not isinstance(row, dict) or row.get("verbatim") is not True:
        return False
    return isinstance(row.get("document"), list) and isinstance(row.get("query"), list)


def question_in(row: Mapping[str, Any]) -> Question:
    given = {name: row[name] for name in FIELDS if row.get(name) is not None}
    for name, value in given.items():
        if name != "id" and not isinstance(value, FIELDS[name]):
            raise ValueError(f"'{name}' must be a {FIELDS[name].__name__} where 'verbatim' is true")
        if isinstance(value, list):
            values.text(name, value)  # refuses anything but strings
    del given["verbatim"]
    if not isinstance(given.get("id"), str | int | float):
        given.pop("id", None)
    return Question(**given, extra={key: row[key] for key in row if key not in FIELDS})
