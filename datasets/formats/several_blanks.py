"""A passage with several blanks, and a list of options for each, as in CLOTH and ChID."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NoReturn

from reproduce.datasets.formats import columns, values
from reproduce.datasets.formats.reading import Rows
from reproduce.datasets.question import BLANK
from reproduce.datasets.text.tokeniser import SPELLINGS, blank_in


def a_row_each(rows: Rows, given_columns: Mapping[str, str]) -> Rows:
    """Such a row becomes one for each blank, in which the other blanks stay empty."""
    for place, load in rows:
        try:
            found = _parted(load(), given_columns)
        except (ValueError, RecursionError) as error:
            yield place, partial(_fail, error)
        else:
            yield from ((place, partial(_give, row)) for row in found)


def _give(row: Any) -> Any:
    return row


def _fail(error: Exception) -> NoReturn:
    raise error


def _parted(row: Any, given_columns: Mapping[str, str]) -> list[Any]:
    if not isinstance(row, dict) or not any(map(_is_several_lists, row.values())):
        return [row]
    keys = columns.layout_of(row, given_columns).keys
    options: Any = row.get(keys.get("candidates"))
    if not _is_several_lists(options):
        return [row]
    text_key = keys.get("query") or keys["document"]
    answers_key = keys.get("answers") or keys.get("answer")
    text = values.phrase(text_key, row[text_key])
    blank = blank_in(text)
    pieces = blank.split(text) if blank else [text]
    answers = row.get(answers_key) or [None] * len(options)
    if len(pieces) - 1 != len(options):
        raise ValueError(
            f"'{text_key}' has {len(pieces) - 1} blanks ({SPELLINGS}), and there are "
            f"{len(options)} lists of options"
        )
    if not isinstance(answers, list) or len(answers) != len(options):
        raise ValueError(f"'{answers_key}' must list an answer for each of {len(options)} blanks")

    name = values.name(row.get(keys.get("id")))
    parted = []
    for at, (own_options, answer) in enumerate(zip(options, answers, strict=True), start=1):
        one = row | {keys["candidates"]: own_options}
        one[text_key] = "___".join(pieces[:at]) + BLANK + "___".join(pieces[at:])
        if answers_key:
            one[answers_key] = answer
        if name is not None:
            one[keys["id"]] = f"{name}-{at}"
        parted.append(one)
    return parted


def _is_several_lists(value: Any) -> bool:
    return isinstance(value, list) and len(value) > 1 and all(isinstance(v, list) for v in value)
