"""Rows of named fields as questions, whatever table or JSON they come from."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from reproduce.common.progress import say
from reproduce.datasets.formats import columns, passages, places, several_blanks, values, verbatim
from reproduce.datasets.formats.columns import Layout, quoted
from reproduce.datasets.formats.reading import Reading, Rows
from reproduce.datasets.question import Question
from reproduce.datasets.text.tokeniser import SPELLINGS, Tokeniser, blank_in

Row = Mapping[str, Any]
_HIDDEN = ("", "-1")  # a test set's answers
_LEAST_DOCUMENT = 100  # characters, from which an unread field may be a document


def read(rows: Callable[[Path, Reading], Rows], path: Path, reading: Reading) -> Iterator[Question]:
    def every_row() -> Rows:
        return several_blanks.a_row_each(rows(path, reading), reading.columns)

    file = _File(path, reading, every_row)
    as_written = replace(reading, tokeniser=Tokeniser(verbatim=True))
    for place, load in every_row():
        row = cache(load)
        if _is_verbatim(row) and not reading.columns:
            parse = partial(verbatim.question_in, row())
            yield from as_written.question(path, place, parse, needs_blank=False)
        else:
            yield from reading.question(path, place, partial(file.question, row))


def _is_verbatim(row: Callable[[], Any]) -> bool:
    with suppress(ValueError, RecursionError):  # reading it as an ordinary row reports the fault
        return verbatim.is_one(row())
    return False


def flat(row: Any) -> dict[str, Any]:
    """The fields of a nested object stand beside it, under names such as `passage.text`."""
    if not isinstance(row, dict):
        raise ValueError("expected a JSON object")
    found = dict(row)
    for key, value in row.items():
        if isinstance(value, dict):
            found |= {f"{key}.{name}": inner for name, inner in flat(value).items()}
    return found


def candidates_in(row: Row, layout: Layout) -> list[str]:
    """An empty column keeps its place, as an empty string."""
    if layout.options:
        return [values.phrase(key, "" if row[key] is None else row[key]) for key in layout.options]
    key = layout.keys.get("candidates")
    if not key and (wrong := layout.keys.get("distractors")) and row[wrong] not in (None, ""):
        # They are sorted, so that a place among them does not tell the answer.
        return sorted({*values.candidates(wrong, row[wrong]), *_answers_in(row, layout, [])})
    return values.candidates(key, row[key]) if key and row[key] not in (None, "") else []


class _File:
    """Makes the questions of one file's rows."""

    def __init__(self, path: Path, reading: Reading, rows: Callable[[], Rows]) -> None:
        columns.check_fields(reading.columns)
        self._path, self._reading, self._rows = path, reading, rows
        self._layouts: dict[tuple[str, ...], Layout] = {}
        self._reported = {"verbatim"}

    def question(self, load: Callable[[], Any]) -> Question:
        row = flat(load())
        layout = self._layout(row)
        self._report_unread(layout)
        candidates = candidates_in(row, layout)
        answers = _answers_in(row, layout, candidates)
        if candidates and answers and places.is_place(answers[0]) and self._gives_places:
            answers = [self._candidate_at(answer, candidates, layout) for answer in answers]
        return replace(
            self._texts(row, layout),
            answer=answers[0] if answers else None,
            other_answers=answers[1:],
            candidates=candidates or None,
            id=values.name(row.get(layout.keys.get("id", ""))),
            extra={key: row[key] for key in layout.unread},
            by_words=row.get(layout.keys.get("by_words", "")) is True,
        )

    def _layout(self, row: Row) -> Layout:
        if tuple(row) not in self._layouts:
            try:
                layout = columns.layout_of(row, self._reading.columns)
            except ValueError:
                _refuse_nested_rows(row)
                raise
            if not {"document", "query"} <= layout.keys.keys():
                _refuse_nested_rows(row)
            _refuse_nested_fields(row, layout)
            for earlier in self._layouts.values():
                _refuse_other_texts(layout, earlier)
            self._layouts[tuple(row)] = layout
        return self._layouts[tuple(row)]

    def _texts(self, row: Row, layout: Layout) -> Question:
        """A row with only one text is a passage that holds its own blank."""
        keys = {
            field: layout.keys[field] for field in ("document", "query") if field in layout.keys
        }
        texts = [values.text(key, "" if row[key] is None else row[key]) for key in keys.values()]
        if len(texts) == 2:
            return Question(document=texts[0], query=texts[1])
        ((field, key),) = keys.items()
        text = values.phrase(key, texts[0])
        if not blank_in(text):
            lacking = "query" if field == "document" else "document"
            missing = f"'{lacking}' is" if key == field else "the keys 'document' and 'query' are"
            raise ValueError(
                f"{missing} missing; there is {quoted(list(row))}, and '{key}' has no blank "
                f"({SPELLINGS}). Map yours with --column {lacking}=NAME, or add --format lambada "
                f"if the last word of '{key}' is the answer."
            )
        if field not in self._reading.columns:
            _refuse_unread_text(row, layout, field, self._is_mostly_filled)
        return passages.as_question(text, self._reading.tokeniser)

    def _candidate_at(self, answer: str, candidates: list[str], layout: Layout) -> str:
        given, fallback = self._reading.first_index, self._reading.first_index_if_open
        places.require_agreement(given, self._first_index_shown)
        known = (given, self._first_index_shown, layout.first_index, fallback)
        position = places.position(answer, next((one for one in known if one is not None), None))
        if not 0 <= position < len(candidates) or not candidates[position].strip():
            raise ValueError(f"the answer {answer} is no place among {len(candidates)} candidates")
        return candidates[position]

    @cached_property
    def _gives_places(self) -> bool:
        """Whether every answer is a letter or an index, and not every one is itself a candidate."""
        are_candidates = True
        for answer, candidates in self._every_answer():
            if not places.is_place(answer):
                return False
            are_candidates &= answer.strip() in map(str.strip, candidates)
        return not are_candidates

    @cached_property
    def _first_index_shown(self) -> int | None:
        return places.first_index_shown((one, len(among)) for one, among in self._every_answer())

    def _every_answer(self) -> Iterator[tuple[str, list[str]]]:
        for _, load in self._rows():
            with suppress(ValueError):  # such a row is refused when its turn comes
                row = flat(load())
                candidates = candidates_in(row, self._layout(row))
                for answer in _answers_in(row, self._layout(row), candidates) if candidates else ():
                    yield answer, candidates

    def _is_mostly_filled(self, key: str) -> bool:
        rows, filled = self._filled_fields
        return 2 * filled[key] > rows

    @cached_property
    def _filled_fields(self) -> tuple[int, Counter[str]]:
        """The number of rows, and of those that fill each field."""
        rows, filled = 0, Counter[str]()
        for _, load in self._rows():
            with suppress(ValueError):  # such a row is refused when its turn comes
                filled.update(key for key, value in flat(load()).items() if value)
                rows += 1
        return rows, filled

    def _report_unread(self, layout: Layout) -> None:
        """Once for each key, while a field that it might be is lacking."""
        of_the_id = f"{layout.keys.get('id')}."
        unread = (key for key in layout.unread if key.strip() and not key.startswith(of_the_id))
        new = [key for key in unread if key not in self._reported]
        has_answers = "answer" in layout.keys or "answers" in layout.keys
        if not new or (layout.has_candidates and has_answers):
            return
        self._reported.update(new)
        field = "answer" if layout.has_candidates else "candidates"
        series = [] if layout.has_candidates else columns.option_columns(new, stems=None)
        name = ",".join(series or new[:1])
        say(f"{self._path}: {quoted(new)} is not read. --column {field}={name} would map it.")


def _answers_in(row: Row, layout: Layout, candidates: list[str]) -> list[str]:
    key = layout.keys.get("answers") or layout.keys.get("answer")
    if not key or row[key] is None:
        return []
    given = values.strings(key, row[key])
    if isinstance(given, str):
        answers = given.split("|") if "answers" in layout.keys else [given]
    elif "answers" in layout.keys or len(given) < 2:
        answers = given
    elif " ".join(given) in candidates:
        answers = [" ".join(given)]
    elif candidates:
        answers = given
    else:
        raise ValueError(
            f"'{key}' is a list, which may be one phrase or several right answers. Join a phrase "
            f"into one string, or add --column answers={key}"
        )
    return [one for one in answers if one in candidates or not candidates or one not in _HIDDEN]


def _refuse_nested_rows(row: Row) -> None:
    for key, value in row.items():
        if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            inner = {columns.plain(name) for name in value[0]}
            texts = {*columns.NAMES["document"], *columns.NAMES["query"], "qas", "paragraphs"}
            if inner & (texts - {"text"}):
                raise ValueError(
                    f"the questions are nested inside '{key}'. Save each as a row of its own, "
                    'such as {"document": "...", "query": "...", "answers": ["..."]}'
                )


def _refuse_nested_fields(row: Row, layout: Layout) -> None:
    for field, key in layout.keys.items():
        value = row[key]
        if field == "id":
            continue
        if isinstance(value, dict) and value:
            inner = "text" if "text" in value else next(iter(value))
            raise ValueError(
                f"'{key}' is nested: it holds {quoted(list(value))}. Name the one to read, as in "
                f"--column {field}={key}.{inner}"
            )
        if isinstance(value, list) and any(isinstance(item, dict) for item in value):
            raise ValueError(f"'{key}' is nested: it holds objects. Save it as a list of strings")


def _refuse_other_texts(layout: Layout, earlier: Layout) -> None:
    """A row that has lost its document must not pass for a passage with its own blank."""
    for field in ("document", "query"):
        if field in earlier.keys and field not in layout.keys:
            raise ValueError(f"'{earlier.keys[field]}' is missing, and earlier rows have it")
        if field in layout.keys and field not in earlier.keys:
            raise ValueError(f"'{layout.keys[field]}' is missing from an earlier row")


def _refuse_unread_text(
    row: Row, layout: Layout, field: str, is_usual: Callable[[str], bool]
) -> None:
    """Leaving out a text under an unusual name would give a wrong score. A field that most rows
    leave empty cannot be it.
    """
    lacking = "query" if field == "document" else "document"
    for key in layout.unread:
        value = row[key]
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            value = " ".join(value)
        if not isinstance(value, str):
            continue
        is_a_text = len(value) >= _LEAST_DOCUMENT or len(value.split()) > 4
        if is_a_text and (lacking == "document" or blank_in(value)) and is_usual(key):
            raise ValueError(
                f"'{lacking}' is missing, and '{key}' may be it. Add --column {lacking}={key}, or "
                f"--column {field}={layout.keys[field]} if that is the only text"
            )
