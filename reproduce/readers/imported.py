"""Another system's predictions as a reader. Whatever could give a wrong score is refused."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np

from reproduce.common.errors import InputError, at_line
from reproduce.common.progress import say
from reproduce.datasets.formats import columns, fields, places, predictions
from reproduce.datasets.formats.columns import Layout, key_among, quoted
from reproduce.datasets.formats.predictions import ANSWER, PREDICTION, SCORES, PredictionRow
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.text.tokeniser import Tokeniser, as_spelled
from reproduce.datasets.token_store import Ints
from reproduce.readers import imported_order
from reproduce.readers.imported_answers import answers_in, as_option, as_place, bare, best_of
from reproduce.readers.interface import Outputs, Reader

T = TypeVar("T")
_OF_A_QUESTION = {name for names in columns.NAMES.values() for name in names}
_OUR_OWN = ("correct", "score", "tied")  # that `predict` writes


class ImportedReader(Reader):
    points = False
    shares_ties = True

    def __init__(self, path: Path, reading: Reading) -> None:
        super().__init__(path.name)
        self._path, self._reading = path, reading
        self._chosen: tuple[str, list[list[str]]] | None = None  # for the questions of that digest

    def outputs(self, questions: QuestionSet, chosen: Ints, names: Collection[str]) -> Outputs:
        key = repr((questions.store.digest, questions.store.ids))
        if not self._chosen or self._chosen[0] != key:
            self._chosen = key, _Predictions(self._path, self._reading, questions).chosen()
        for index in chosen.tolist():
            answers, options = self._chosen[1][index], questions.spellings(index)
            scores = np.where([option in answers for option in options], 0.0, -np.inf)
            outside = np.array([answer for answer in answers if answer not in options], str)
            yield index, {"scores": scores, "outside": outside}


class _Predictions:
    """A file of predictions, set beside its questions."""

    def __init__(self, path: Path, reading: Reading, questions: QuestionSet) -> None:
        self._path, self._reading = path, reading
        self._questions = list(questions.store.questions())
        self._options = [questions.spellings(index) for index in range(len(questions))]
        rows = predictions.read(path, reading)
        self._keys = list(dict.fromkeys(key for row in rows for key in row.fields))
        ids = [imported_order.as_id(one) for one in questions.store.ids]
        self._id_key = self._given("prediction_id") or imported_order.id_key(
            rows, [key for key in self._keys if not self._holds_answers(key)], ids
        )
        self._rows = imported_order.in_question_order(path, rows, self._id_key, ids)

    def chosen(self) -> list[list[str]]:
        """For each question, the system's answer as an option if it is one. Several answers tie."""
        key = self._given("prediction")
        scores_key = self._given("scores")
        if not key and not scores_key:
            key = self._named(PREDICTION)
        scores_key = scores_key or self._named(SCORES)
        if key:
            found = self._resolved(self._answers_under(key))
        elif scores_key:
            found = self._by_scores(scores_key)
        else:
            found = self._by_answer_alone()
        if len(found) > 1 and not any(found):
            raise InputError(f"{self._path}: every prediction is empty.")
        self._check_are_options(found)
        return found

    def _by_scores(self, key: str) -> list[list[str]]:
        """An `answer` beside them may be the right one. It counts only if it is always the first
        of the highest, as in the output of `predict`, where it says how a tie was settled.
        """
        has_both = any({key, "answer"} <= row.fields.keys() for row in self._rows)

        def highest(row: dict[str, object], at: int) -> list[str]:
            if "answer" in row and not has_both:
                return answers_in("answer", row["answer"])
            return best_of(key, row.get(key), self._candidates[at])

        best = self._each(highest)
        if has_both:
            answers = self._answers_under("answer")
            if all(own in ([], top[:1]) for own, top in zip(answers, best, strict=True)):
                tied = self._answers_under("tied")
                best = [several or own for several, own in zip(tied, answers, strict=True)]
        return self._resolved(best)

    def _by_answer_alone(self) -> list[list[str]]:
        key = self._named(ANSWER)
        others = [one for one in self._keys if one not in (key, self._id_key)]
        if not key or any(columns.plain(one) in columns.NAMES["query"] for one in others):
            raise InputError(
                f"{self._path}: expected 'prediction' or 'scores', and there is "
                f"{quoted(self._keys)}. Name the system's answer with --column prediction=NAME."
            )
        found = self._resolved(self._answers_under(key))
        pairs = zip(found, self._questions, strict=True)
        if all(set(answers) & set(question.answers) for answers, question in pairs):
            suspects = [one for one in others if self._may_be_a_prediction(one)]
            if suspects:
                other = suspects[0]
                raise InputError(
                    f"{self._path}: '{key}' is right for every question, so it may be the gold "
                    f"answer, and '{other}' the system's. Choose with --column prediction={other}, "
                    f"--column scores={other} or --column prediction={key}."
                )
        return found

    def _may_be_a_prediction(self, key: str) -> bool:
        if columns.plain(key) in (*_OF_A_QUESTION, *_OUR_OWN) or key in self._layout.options:
            return False
        values = [row.fields.get(key) for row in self._rows]
        if all(isinstance(value, bool | float | None) for value in values):
            return False
        varies = len(set(map(repr, values))) > 1
        first = values[0]
        is_option = isinstance(first, str) and as_option(first, self._options[0])
        return varies or bool(is_option) or not isinstance(first, str) or places.is_place(first)

    def _resolved(self, given: list[list[str]]) -> list[list[str]]:
        """Where every answer is a letter or an index, none is taken for a candidate so spelled."""
        pairs = [(one, at) for at, answers in enumerate(given) for one in answers]
        unspelled = [(one, at) for one, at in pairs if not as_option(one, self._options[at])]
        are_places = bool(unspelled) and all(places.is_place(bare(one)) for one, _ in pairs)
        counted = pairs if are_places else unspelled
        shown = places.first_index_shown(
            (bare(one), len(self._candidates[at])) for one, at in counted
        )
        first_index = self._reading.first_index if shown is None else shown

        def resolved(answer: str, at: int) -> str:
            options, candidates = self._options[at], self._candidates[at]
            option = None if are_places and candidates else as_option(answer, options)
            option = option or as_place(answer, candidates, first_index)
            if option:
                return as_spelled(option, options)
            return as_option(answer, self._questions[at].answers) or answer

        return self._each(lambda _, at: list(dict.fromkeys(resolved(one, at) for one in given[at])))

    def _check_are_options(self, found: list[list[str]]) -> None:
        outside = [
            (row, answers[0])
            for row, answers, options, question in zip(
                self._rows, found, self._options, self._questions, strict=True
            )
            if answers and options and not set(answers) & {*options, *question.answers}
        ]
        if not outside:
            return
        examples = ", ".join(f"{answer[:40]!r} ({_place(row)})" for row, answer in outside[:3])
        problem = (
            f"{self._path}: {len(outside):,} of {len(found):,} answers are no option of their "
            f"question, such as {examples}."
        )
        if len(outside) > len(found) / 2:
            raise InputError(
                f"{problem} Give the word, letter or index alone, in the questions' order or with "
                "their ids. --column prediction=NAME reads another key."
            )
        say(f"{problem} They count as wrong.")

    @cached_property
    def _layout(self) -> Layout:
        key = self._named(columns.NAMES["candidates"])
        return Layout({"candidates": key} if key else {}, columns.option_columns(self._keys), [])

    @cached_property
    def _candidates(self) -> list[Sequence[str]]:
        """In the order that letters, indices and lists of scores follow: the row's own, if any."""

        def of(row: dict[str, object], at: int) -> Sequence[str]:
            listed = fields.candidates_in(dict.fromkeys(self._keys) | row, self._layout)
            own = [Tokeniser().phrase(word) for word in listed]
            theirs = self._questions[at].candidates or ()
            if own and theirs and not any(as_spelled(word, theirs) in theirs for word in own):
                raise ValueError(f"its candidates are not those of question {at + 1}")
            return own or theirs

        return self._each(of)

    def _answers_under(self, key: str) -> list[list[str]]:
        return self._each(lambda row, _: answers_in(key, row.get(key)))

    def _each(self, read: Callable[[dict[str, object], int], T]) -> list[T]:
        """`read` of each row and its question's index. A ValueError gets the row's place."""
        found = []
        for at, row in enumerate(self._rows):
            try:
                found.append(read(row.fields, at))
            except InputError:
                raise
            except ValueError as error:
                raise at_line(self._path, row.place, str(error)) from None
        return found

    def _given(self, field: str) -> str | None:
        """The key that `--column` names for a field."""
        name = self._reading.columns.get(field)
        key = self._named([name]) if name else None
        if name and not key:
            raise InputError(f"{self._path}: there is no '{name}' among {quoted(self._keys)}.")
        return key

    def _named(self, names: Sequence[str]) -> str | None:
        try:
            return key_among(self._keys, names)
        except ValueError as error:
            raise InputError(f"{self._path}: {error}") from None

    def _holds_answers(self, key: str) -> bool:
        given = map(columns.plain, self._reading.columns.values())
        return columns.plain(key) in (*PREDICTION, *SCORES, *ANSWER, *given)


def _place(row: PredictionRow) -> str:
    return f"line {row.place}" if isinstance(row.place, int) else row.place
