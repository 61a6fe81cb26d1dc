"""JSON Lines, a JSON array of the same rows, and LAMBADA's rows."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from reproduce.common import text_files
from reproduce.common.errors import InputError, at_line
from reproduce.datasets.formats.reading import TAGGED, Reading, Rows
from reproduce.datasets.question import BLANK, MOST_CHARACTERS, Question, Written
from reproduce.datasets.text import treebank
from reproduce.datasets.text.languages import looks_tagged, looks_typed


def rows(path: Path, reading: Reading) -> Rows:
    for number, line in text_files.lines(path, reading.encoding):
        yield number, partial(_loaded, line)


def array_rows(path: Path, reading: Reading) -> Rows:
    try:
        content = json.loads(text_files.read_text(path, reading.encoding))
    except json.JSONDecodeError as error:
        raise at_line(path, error.lineno, f"not JSON ({error.msg}, column {error.colno})") from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to hold questions.") from None
    items = content if isinstance(content, list) else [content]
    for index in range(len(items)):
        yield f"item {index + 1}", partial(items.__getitem__, index)


def read_lambada(path: Path, reading: Reading) -> Iterator[Question]:
    """Each line is a passage, bare or under `text`, whose last word is the answer."""

    def parse(line: str) -> Question:
        key = reading.columns.get("document", "text")
        row = _loaded(line) if line.startswith("{") else {key: line}
        text = row.get(key)
        if not isinstance(text, str) or len(text) > MOST_CHARACTERS:
            raise ValueError(f"'{key}' must be a string of at most {MOST_CHARACTERS:,} characters")
        if looks_tagged(text):
            raise ValueError(TAGGED)
        tokens = treebank.tokenise(text) if looks_typed(text) else text.split()
        if len(tokens) < 2 or not any(map(str.isalnum, tokens[-1])):
            raise ValueError("expected a passage that ends with a word")
        *before, query = treebank.sentences([*tokens[:-1], BLANK])
        document = [word for sentence in before for word in sentence] or tokens[:-1]
        written = Written(text.rpartition(tokens[-1])[0], "", asks_for_the_last_word=True)
        return Question(document, query, tokens[-1], id=row.get("id")).made_from(written)

    for number, line in text_files.lines(path, reading.encoding):
        yield from reading.question(path, number, partial(parse, line))


def _loaded(line: str) -> Any:
    try:
        return json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not one whole JSON object ({error.msg}, column {error.colno})") from None


def render(question: Question) -> str:
    row = {
        "id": question.id,
        "document": question.document,
        "query": question.query,
        "answer": None if question.other_answers else question.answer,
        "answers": question.answers if question.other_answers else None,
        "candidates": question.candidates,
        "by_words": question.by_words or None,
    }
    given = {name: value for name, value in row.items() if value is not None}
    return json.dumps(given, ensure_ascii=False) + "\n"
