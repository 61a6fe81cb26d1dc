"""Another system's predictions as a reader: a JSON Lines file of `answer` or `scores`."""

import json
import math
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from reproduce.common import text_files
from reproduce.common.errors import InputError, at_line
from reproduce.datasets.features import Batch
from reproduce.datasets.formats.fields import NAMES
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.text.tokeniser import Tokeniser, as_spelled
from reproduce.datasets.token_store import Ints, Store
from reproduce.readers.interface import Outputs, Reader

_phrase = Tokeniser().phrase


@dataclass(frozen=True)
class _Row:
    line: int
    id: str | None
    answer: str | None
    scores: dict[str, float] | list[float] | None


class ImportedReader(Reader):
    """Its `folder` is the file."""

    points, shares_ties = False, True

    def outputs(self, questions: QuestionSet, chosen: Ints, names: Collection[str]) -> Outputs:
        rows = self._matched(questions.store)
        for index in chosen.tolist():
            yield index, self._scores(rows[index], questions, index)

    @cached_property
    def _rows(self) -> list[_Row]:
        rows = []
        for number, line in text_files.lines(self.folder, "utf-8"):
            try:
                rows.append(_parse(number, json.loads(line)))
            except (ValueError, RecursionError) as error:
                raise at_line(self.folder, number, f"not a prediction: {error}") from None
        return rows

    def _matched(self, store: Store) -> list[_Row]:
        """By `id` where both files have them, and else by order."""
        rows, ids = self._rows, [None if one is None else str(one) for one in store.ids]
        if len(rows) != len(store):
            raise InputError(
                f"{self.folder} has {len(rows):,} predictions for {len(store):,} questions."
            )
        own = [row.id for row in rows]
        if own == ids or not any(own):
            return rows
        if not any(ids):
            if any(own == [str(at + start) for at in range(len(rows))] for start in (0, 1)):
                return rows
            raise InputError(f"{self.folder} has ids, and the questions have none to match them.")
        left = Counter(ids)
        for row in rows:
            if row.id is None or left[row.id] != 1:
                problem = (
                    "stands twice" if row.id is not None and row.id in ids else "is no question's"
                )
                raise at_line(self.folder, row.line, f"the id {row.id!r} {problem}")
            left[row.id] = 0
        by_id = {row.id: row for row in rows}
        return [by_id[one] for one in ids]

    def _scores(self, row: _Row, questions: QuestionSet, index: int) -> Batch:
        options, given = questions.spellings(index), row.scores
        if given is None:
            answer = as_spelled(row.answer or "", options)
            scores = np.where([option == answer for option in options], 0, -np.inf)
            return {"scores": scores, "outside": np.array(answer)}
        if isinstance(given, list):
            listed = questions.store.question(index).candidates or ()
            if len(listed) != len(given):
                raise at_line(
                    self.folder, row.line, f"{len(given)} scores for {len(listed)} candidates"
                )
            given = dict(zip(listed, given, strict=True))
        given = {
            as_spelled(word, options): given[word] for word in sorted(given, key=given.__getitem__)
        }
        best = max(given, key=given.__getitem__)
        scores = np.array([given.get(option, -np.inf) for option in options], float)
        # Only their order is known to mean anything.
        chosen = np.where(scores == given[best], 0, -np.inf)
        return {"scores": chosen, "outside": np.array(best)}


def _parse(line: int, row: Any) -> _Row:
    if not isinstance(row, dict):
        raise ValueError("expected a JSON object")
    row = {key.lower(): value for key, value in row.items()}
    name = next((str(row[key]) for key in NAMES["id"] if row.get(key) is not None), None)
    # Beside a question, `answer` is the right one.
    asked = any(key in row for key in NAMES["query"])
    for key in ("prediction", *["answer"] * (not asked)):
        if key in row:
            if not isinstance(row[key], str | None):
                raise ValueError(f"'{key}' must be the chosen word, or null")
            return _Row(line, name, _phrase(row[key] or ""), None)
    scores = row.get("scores")
    if not isinstance(scores, dict | list) or not scores:
        raise ValueError(f"expected '{'prediction' if asked else 'answer'}' or 'scores'")
    values = scores.values() if isinstance(scores, dict) else scores
    if not all(type(value) in (int, float) and not math.isnan(value) for value in values):
        raise ValueError("each of 'scores' must be a number")
    if isinstance(scores, dict):
        scores = {_phrase(word): value for word, value in scores.items()}
    return _Row(line, name, None, scores)
