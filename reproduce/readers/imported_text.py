"""The fields in which another system's predictions repeat their questions' text."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from reproduce.common.errors import at_line
from reproduce.datasets.formats.predictions import PredictionRow
from reproduce.datasets.question import BLANK, Question
from reproduce.datasets.text.shared import letters_of
from reproduce.datasets.text.tokeniser import blank_in, split_tokens


class RepeatedText:
    """`keys` are the fields that hold a question's query, its document, or both."""

    def __init__(
        self, rows: Sequence[PredictionRow], keys: Sequence[str], questions: Sequence[Question]
    ) -> None:
        self._queries = [_letters(question.query) for question in questions]
        self._having: dict[bytes, set[int]] = defaultdict(set)  # a text to its questions
        for at, question in enumerate(questions):
            for text in _texts_of(question):
                self._having[text].add(at)
        self._having.pop(b"", None)
        self.keys, self._prompts = [], []
        for key in keys:
            texts = [_text_in(row.fields.get(key)) for row in rows]
            if 2 * sum(_letters(text) in self._having for text in texts) > len(rows):
                self.keys.append(key)
            elif all(map(blank_in, texts)):  # it has more around the query, or is another's
                self._prompts.append(key)

    def in_question_order(
        self, path: Path, rows: list[PredictionRow], are_matched: bool
    ) -> list[PredictionRow]:
        """Rows that `are_matched` by their ids are only checked."""
        possible = [self._questions_of(row) for row in rows]
        wrong = [at for at, own in enumerate(possible) if own is not None and at not in own]
        if wrong and are_matched:
            raise at_line(path, rows[wrong[0]].place, "its text is not that of its id's question")
        if wrong:
            rows = self._by_text(path, rows, possible)
        for row, query in zip(rows, self._queries, strict=True):
            for key in self._prompts:
                if query not in _letters(_text_in(row.fields[key])):
                    raise at_line(path, row.place, f"'{key}' does not hold its question's query")
        return rows

    def _questions_of(self, row: PredictionRow) -> set[int] | None:
        each = [
            self._having.get(_letters(_text_in(row.fields.get(key))), set()) for key in self.keys
        ]
        return set.intersection(*each) if each else None

    def _by_text(
        self, path: Path, rows: list[PredictionRow], possible: list[set[int] | None]
    ) -> list[PredictionRow]:
        ordered: dict[int, PredictionRow] = {}
        for row, own in zip(rows, possible, strict=True):
            if not own:
                raise at_line(path, row.place, "its text is no question's")
            if len(own) > 1 or own <= ordered.keys():
                problem = "the rows are out of order, and its text stands twice. Give them ids"
                raise at_line(path, row.place, problem)
            ordered[min(own)] = row
        return [ordered[at] for at in range(len(rows))]


def _texts_of(question: Question) -> list[bytes]:
    document, query = _letters(question.document), _letters(question.query)
    texts = [document, query, document + query]
    if written := question.written:
        texts.append(_letters(written.before + BLANK + written.after))
        if written.asks_for_the_last_word:
            texts.append(_letters(f"{written.before}{question.answer}"))
    return texts


def _text_in(value: object) -> str:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return " ".join(value)
    return value if isinstance(value, str) else ""


def _letters(text: Sequence[str]) -> bytes:
    """However its blank is spelled, and however it is cut into tokens."""
    if isinstance(text, str):
        blank = blank_in(text)
        text = split_tokens(blank.sub(BLANK, text) if blank else text)
    return letters_of(text)
