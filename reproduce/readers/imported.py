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
from reproduce.datasets.formats.harness import LOGGED_SCORE
from reproduce.datasets.formats.predictions import ANSWER, PREDICTION, SCORES, PredictionRow
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.question import Question
from reproduce.datasets.text.tokeniser import Tokeniser, as_spelled
from reproduce.datasets.token_store import Ints
from reproduce.readers import imported_order
from reproduce.readers.imported_answers import (
    answers_in,
    are_scores,
    as_option,
    as_place,
    bare,
    best_of,
)
from reproduce.readers.imported_text import RepeatedText
from reproduce.readers.interface import Outputs, Reader

T = TypeVar("T")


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
        rows = predictions.read(path, reading, len(questions))
        self._keys = list(dict.fromkeys(key for row in rows for key in row.fields))
        ids = [imported_order.as_id(one) for one in questions.store.ids]
        others = [key for key in self._keys if not self._holds_answers(key)]
        self._id_key = self._given("prediction_id") or imported_order.id_key(rows, others, ids)
        rows = imported_order.in_question_order(path, rows, self._id_key, ids)
        self._text = RepeatedText(rows, others, self._questions)
        self._rows = self._text.in_question_order(path, rows, bool(self._id_key and any(ids)))

    def chosen(self) -> list[list[str]]:
        """For each question, the system's answer as an option if it is one. Several answers tie."""
        key, scores_key = self._given("prediction"), self._given("scores")
        if not key and not scores_key:
            key, scores_key = self._named(PREDICTION), self._named(SCORES)
        if key:
            found = self._by_answers(key)
        elif scores_key:
            found = self._by_scores(scores_key)
        else:
            found = self._by_the_field_that_is_left()
        if len(found) > 1 and not any(found):
            raise InputError(f"{self._path}: every prediction is empty.")
        self._check_are_options(found)
        return found

    def _by_answers(self, key: str) -> list[list[str]]:
        """A list is a ranking."""
        return self._resolved([answers[:1] for answers in self._answers_under(key)])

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
        found = self._resolved(best)
        self._check_logged_scores(found)
        return found

    def _by_the_field_that_is_left(self) -> list[list[str]]:
        """Once the id, and all that repeats the question, are set aside."""
        repeating = [*self._text.keys, *filter(self._repeats_candidates, self._keys)]
        # A spreadsheet's column of row numbers has no name.
        left = [key for key in self._keys if key.strip() and key not in (self._id_key, *repeating)]
        cure = "Name the system's with --column prediction=NAME, or --column scores=NAME."
        if len(left) != 1:
            raise InputError(
                f"{self._path}: there is no 'prediction' or 'scores'. {quoted(left)} could "
                f"{'each ' if left else ''}be the system's answer, or the gold one. {cure}"
            )
        (key,) = left
        values = [row.fields.get(key) for row in self._rows]
        if any(map(are_scores, values)):
            return self._by_scores(key)
        if any(isinstance(one, list) and int in map(type, one) for one in values):
            raise InputError(f"{self._path}: '{key}' may be a ranking, or scores. {cure}")
        may_be_gold = (
            f"{self._path}: it repeats the questions, so '{key}' may be their gold answer."
        )
        if self._text.keys and columns.plain(key) in ANSWER:
            raise InputError(f"{may_be_gold} {cure}")
        found = self._by_answers(key)
        if self._text.keys and all(map(_is_right, found, self._questions)):
            raise InputError(f"{may_be_gold} {cure}")
        return found

    def _repeats_candidates(self, key: str) -> bool:
        """In another order they may be a ranking, unless their name says what they are."""
        if key in (*self._layout.keys.values(), *self._layout.options):
            return True
        pairs = zip(self._rows, self._questions, strict=True)
        return all(
            one.candidates and row.fields.get(key) == [*one.candidates] for row, one in pairs
        )

    def _check_logged_scores(self, found: list[list[str]]) -> None:
        """A task of lm-evaluation-harness's may list the options in an order of its own."""
        for row, answers, question in zip(self._rows, found, self._questions, strict=True):
            logged = row.fields.get(LOGGED_SCORE)
            is_comparable = logged in (0, 1) and len(answers) == 1 and question.answers
            if is_comparable and logged != _is_right(answers, question):
                problem = (
                    f"its scores do not follow the candidates' order, as '{LOGGED_SCORE}' shows"
                )
                raise at_line(self._path, row.place, problem)

    def _resolved(self, given: list[list[str]]) -> list[list[str]]:
        """Where every answer is a letter or an index, none is taken for a candidate so spelled."""
        pairs = [(one, at) for at, answers in enumerate(given) for one in answers]
        unspelled = [(one, at) for one, at in pairs if not as_option(one, self._options[at])]
        are_places = bool(unspelled) and all(places.is_place(bare(one)) for one, _ in pairs)
        counted = pairs if are_places else unspelled
        shown = places.first_index_shown(
            (bare(one), len(self._candidates[at])) for one, at in counted
        )
        first_index = shown if self._reading.first_index is None else self._reading.first_index
        try:
            places.require_agreement(first_index, shown)
        except ValueError as error:
            raise InputError(f"{self._path}: {error}.") from None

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


def _is_right(answers: list[str], question: Question) -> bool:
    return bool(set(answers) & set(question.answers))


def _place(row: PredictionRow) -> str:
    return f"line {row.place}" if isinstance(row.place, int) else row.place
