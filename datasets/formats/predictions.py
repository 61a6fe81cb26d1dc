"""The rows of another system's predictions, in any layout that we read."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from reproduce.common import text_files
from reproduce.common.errors import InputError, at_line
from reproduce.datasets import formats
from reproduce.datasets.formats import columns, harness, jsonl, parquet, tables
from reproduce.datasets.formats.reading import Reading, Rows

# These can mean nothing else. The first of each is the field's own name.
PREDICTION, SCORES = ("prediction", "pred"), ("scores",)
ANSWER = ("answer", "label")  # which may be the right answer instead
_CMRC = re.compile(r"<(qid_\w+)>\s*\|\|\|(.*)")


class PredictionRow(NamedTuple):
    place: int | str  # in its file
    fields: dict[str, Any]


def read(path: Path, reading: Reading, questions: int) -> list[PredictionRow]:
    found = []
    order: list[int] = []
    for place, load in _rows(path, reading, questions):
        try:
            fields = load()
            if not isinstance(fields, dict):
                fields = {"prediction": fields}
            elif harness.is_sample(fields):
                order.append(int(fields.get("doc_id", len(order))))
                fields = harness.as_prediction(fields)
        except (ValueError, TypeError, RecursionError) as error:
            raise at_line(path, place, f"not a prediction: {error}") from None
        found.append(PredictionRow(place, fields))
    if len(order) == len(found):  # several devices write their samples in turn
        return [found[at] for at in sorted(range(len(found)), key=order.__getitem__)]
    if len(found) == 1 and not any(_is_known(key, reading) for key in found[0].fields):
        return _by_id(found[0].fields)
    return found


def _rows(path: Path, reading: Reading, questions: int) -> Rows:
    if formats.is_parquet(path):
        return parquet.rows(path, reading)
    head = [text for _, text in text_files.head(path, reading.encoding)]
    if not head:
        raise InputError(f"{path} is empty")
    if form := formats.json_format(head[0]):
        return jsonl.rows(path, reading) if form == "jsonl" else jsonl.array_rows(path, reading)
    if _CMRC.fullmatch(head[0]):
        return (
            (number, partial(_cmrc, line))
            for number, line in text_files.lines(path, reading.encoding)
        )

    def is_header(names: Sequence[str]) -> bool:
        return any(_is_known(name, reading) for name in names)

    # One of a list of bare answers may be such a word as `answer`, but then not the first.
    header = tables.header_in(head, is_header)
    if header and (header[0] == 0 or header[1] in head[header[0]]):
        return tables.rows(path, reading, is_header)
    lines = list(text_files.lines(path, reading.encoding))
    if {".csv", ".tsv"} & set(map(str.lower, path.suffixes)) and len(lines) > questions:
        return tables.rows(path, reading, is_header)  # its first line is the header
    return ((number, line.strip) for number, line in lines)


def _is_known(name: str, reading: Reading) -> bool:
    given = map(columns.plain, reading.columns.values())
    return columns.plain(name) in (*PREDICTION, *SCORES, *ANSWER, *columns.NAMES["id"], *given)


def _cmrc(line: str) -> dict[str, str]:
    found = _CMRC.fullmatch(line)
    if not found:
        raise ValueError("expected '<qid_N> ||| answer'")
    return {"id": found[1], "prediction": found[2]}


def _by_id(answers: dict[str, Any]) -> list[PredictionRow]:
    """One object from each question's id to its answer, as ReCoRD takes submissions."""
    return [
        PredictionRow(f"key '{key[:40]}'", {"id": key, "prediction": answer})
        for key, answer in answers.items()
    ]
