"""JSON Lines, a JSON array of the same rows, and LAMBADA's rows."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from reproduce.common import text_files
from reproduce.common.errors import InputError, at_line
from reproduce.datasets.formats.fields import Fields
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.question import BLANK, MOST_CHARACTERS, Question
from reproduce.datasets.text import treebank
from reproduce.datasets.text.languages import looks_typed


def read(path: Path, reading: Reading) -> Iterator[Question]:
    fields = Fields(path, reading.columns)

    def parse(line: str) -> Question:
        return fields.question(_loaded(line))

    for number, line in text_files.lines(path, reading.encoding):
        yield from reading.question(path, number, partial(parse, line))


def read_array(path: Path, reading: Reading) -> Iterator[Question]:
    try:
        rows = json.loads(text_files.read_text(path, reading.encoding))
    except json.JSONDecodeError as error:
        raise at_line(path, error.lineno, f"not JSON ({error.msg}, column {error.colno})") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to hold questions.") from None
    fields = Fields(path, reading.columns)
    for number, row in enumerate(rows if isinstance(rows, list) else [rows], 1):
        yield from reading.question(path, f"item {number}", partial(fields.question, row))


def read_lambada(path: Path, reading: Reading) -> Iterator[Question]:
    """Each line is a passage, bare or under `text`, whose last word is the answer."""

    def parse(line: str) -> Question:
        key = reading.columns.get("document", "text")
        row = _loaded(line) if line.startswith("{") else {key: line}
        if not isinstance(text := row.get(key), str) or len(text) > MOST_CHARACTERS:
            raise ValueError(f"'{key}' must be a string of at most {MOST_CHARACTERS:,} characters")
        tokens = treebank.tokenise(text) if looks_typed(text) else text.split()
        if len(tokens) < 2 or not any(map(str.isalnum, tokens[-1])):
            raise ValueError("expected a passage that ends with a word")
        *before, query = treebank.sentences([*tokens[:-1], BLANK])
        document = [word for sentence in before for word in sentence] or tokens[:-1]
        return Question(document, query, tokens[-1], id=row.get("id"))

    for number, line in text_files.lines(path, reading.encoding):
        yield from reading.question(path, number, partial(parse, line))


def _loaded(line: str) -> Any:
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not one whole JSON object ({error.msg}, column {error.colno})") from None


def render(question: Question) -> str:
    names = ("id", "document", "query", "answer", "candidates", "by_words")
    values = ((name, getattr(question, name)) for name in names)
    row = {name: value for name, value in values if value is not None and value is not False}
    return json.dumps(row, ensure_ascii=False) + "\n"
