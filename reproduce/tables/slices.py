"""Ways to part a file's questions, for an accuracy on each part."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from reproduce.common.errors import InputError
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.token_store import Ints
from reproduce.readers.interface import Reader

Slices = dict[str, Ints]  # a label to its questions


def _in_bins(values: Ints, starts: Sequence[int]) -> Slices:
    labels = [
        str(start) if end == start + 1 else f"{start}–{end - 1}" for start, end in pairwise(starts)
    ]
    labels.append(f"{starts[-1]}+")
    bins = np.searchsorted(starts, values, "right") - 1
    return {label: np.flatnonzero(bins == at) for at, label in enumerate(labels)}


def _in_two(flags: Sequence[bool], yes: str, no: str) -> Slices:
    return {yes: np.flatnonzero(flags), no: np.flatnonzero(np.logical_not(flags))}


def _frequency(questions: QuestionSet, reader: Reader) -> Slices:
    """How often the document mentions the answer."""
    examples = (questions[at] for at in range(len(questions)))
    counts = [
        questions.places(one, np.array([one.answer])).starts_mention.sum() for one in examples
    ]
    return _in_bins(np.array(counts), (0, 1, 2, 3, 5, 10))


def _unseen(questions: QuestionSet, reader: Reader) -> Slices:
    if (known := reader.known_words) is None:
        raise InputError(
            f"--by unseen needs a reader's training words. {reader.limits.name} has none."
        )
    answers = (questions.words[questions[at].answer] for at in range(len(questions)))
    return _in_two(
        [all(word in known for word in one.split()) for one in answers], "seen", "unseen"
    )


def _in_query(questions: QuestionSet, reader: Reader) -> Slices:
    examples = (questions[at] for at in range(len(questions)))
    return _in_two([one.answer in one.query for one in examples], "yes", "no")


def _answer(questions: QuestionSet, reader: Reader) -> Slices:
    """Each of the ten commonest answers, and the rest together."""
    answers = np.array([questions[at].answer for at in range(len(questions))])
    common = [answer for answer, _ in Counter(answers.tolist()).most_common(10)]
    named = {repr(questions.words[one]): np.flatnonzero(answers == one) for one in common}
    return named | {"others": np.flatnonzero(~np.isin(answers, common))}


SLICES: dict[str, Callable[[QuestionSet, Reader], Slices]] = {
    "frequency": _frequency,
    "answer": _answer,
    "unseen": _unseen,
    "in_query": _in_query,
    "document_length": lambda asked, _: _in_bins(asked.store.rows["document"], range(0, 800, 100)),
    "query_length": lambda asked, _: _in_bins(asked.store.rows["query"], range(0, 90, 10)),
}
