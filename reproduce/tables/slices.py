"""Ways to part a file's questions, for an accuracy on each part."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from reproduce.common.errors import unknown
from reproduce.common.progress import say
from reproduce.datasets.options import QuestionSet, fold
from reproduce.datasets.question import Question
from reproduce.datasets.token_store import Ints
from reproduce.runs.stored.run import Run
from reproduce.tables.bins import DOCUMENT_TOKENS, QUERY_TOKENS, in_bins

Slices = dict[str, Ints]  # a label to its questions
By = str | Callable[[Question], object]  # one of `SLICES`, a column's name, or a function


def _in_two(flags: Sequence[bool], yes: str, no: str) -> Slices:
    return {yes: np.flatnonzero(flags), no: np.flatnonzero(np.logical_not(flags))}


def _frequency(questions: QuestionSet, runs: Sequence[Run]) -> Slices:
    """How often the document mentions the answer."""
    examples = (questions[at] for at in range(len(questions)))
    counts = [
        questions.places(one, np.array([one.answer])).starts_mention.sum() for one in examples
    ]
    return in_bins(np.array(counts), (0, 1, 2, 3, 5, 10))


def _unseen(questions: QuestionSet, runs: Sequence[Run]) -> Slices:
    """An answer is seen if every one of the readers has learned its words."""
    answers = [questions.store.words[answer] for answer in questions.store.rows["answer"]]
    is_seen = np.ones(len(answers), bool)
    for run in runs:
        known, lowercase = run.reader.known_words, run.reader.lowercase
        if known is None:
            say(f"The slice 'unseen' is left out, since {run.name} keeps no training words.")
            return {}
        is_seen &= [all(word in known for word in fold(one, lowercase).split()) for one in answers]
    return _in_two(is_seen.tolist(), "seen", "unseen")


def _in_query(questions: QuestionSet, runs: Sequence[Run]) -> Slices:
    examples = (questions[at] for at in range(len(questions)))
    return _in_two([one.answer in one.query for one in examples], "yes", "no")


def _answer(questions: QuestionSet, runs: Sequence[Run]) -> Slices:
    """Each of the ten commonest answers, and the rest together."""
    answers = np.array([questions[at].answer for at in range(len(questions))])
    common = [answer for answer, _ in Counter(answers.tolist()).most_common(10)]
    named = {repr(questions.words[one]): np.flatnonzero(answers == one) for one in common}
    return named | {"others": np.flatnonzero(~np.isin(answers, common))}


SLICES: dict[str, Callable[[QuestionSet, Sequence[Run]], Slices]] = {
    "frequency": _frequency,
    "answer": _answer,
    "unseen": _unseen,
    "in_query": _in_query,
    "document_length": lambda asked, _: in_bins(asked.store.rows["document"], DOCUMENT_TOKENS),
    "query_length": lambda asked, _: in_bins(asked.store.rows["query"], QUERY_TOKENS),
}


def parted(by: By, questions: QuestionSet, runs: Sequence[Run]) -> Slices:
    """One of our slices comes before a column of the same name."""
    store = questions.store
    if not isinstance(by, str):
        whole = (
            replace(question, id=name, extra=extra)
            for question, name, extra in zip(
                store.questions(), store.ids, store.extras, strict=True
            )
        )
        return _by_label([by(question) for question in whole])
    if by in SLICES:
        return SLICES[by](questions, runs)
    columns = {key for extra in store.extras for key in extra}
    if by not in columns:
        raise unknown("slice or column", by, {*SLICES, *columns})
    return _by_label([extra.get(by) for extra in store.extras])


def _by_label(values: Sequence[object]) -> Slices:
    """The largest group comes first."""
    labels = np.array(["(none)" if value in (None, "") else str(value) for value in values])
    commonest = Counter(labels.tolist()).most_common()
    return {label: np.flatnonzero(labels == label) for label, _ in commonest}
