"""A number for each candidate's marker, in three ways, and where the query mentions candidates."""

import re

import numpy as np

from reproduce.datasets.features import Array, BatchQuestions, feature

MARKERS = 1000  # as many as a question may have candidates
_ENTITY = re.compile(r"@entity(\d{1,3})")


@feature("questions", "options", "query", dtype="bool")
def query_mentions(batch: BatchQuestions) -> list[Array]:
    questions = batch.questions
    # A candidate that is a token of the document is looked for in the query as that token alone.
    return [
        questions.mentions(
            one._replace(document=one.query, query=one.document), questions.options(one)
        )
        for one in batch.examples
    ]


@feature("questions", "options", dtype="int32")
def shuffled_markers(batch: BatchQuestions) -> list[Array]:
    """Drawn afresh in training. In scoring they follow the options' code-point order."""
    number = batch.rng.permutation if batch.rng else np.arange
    return [number(len(mentions)) for mentions in batch.mentions]


@feature("questions", "options", dtype="int32")
def appearance_markers(batch: BatchQuestions) -> list[Array]:
    """By first mention, in the document and then the query."""
    found = []
    for document, query in zip(batch.mentions, query_mentions(batch), strict=True):
        first = np.hstack([document, query, np.ones((len(query), 1), bool)]).argmax(axis=1)
        found.append(first.argsort(kind="stable").argsort())
    return found


@feature("questions", "options", dtype="int32")
def own_markers(batch: BatchQuestions) -> list[Array]:
    """CNN's own numbers. Candidates that have none are numbered by appearance."""
    found = []
    for one, otherwise in zip(batch.examples, appearance_markers(batch), strict=True):
        words = [batch.questions.words[option] for option in batch.questions.options(one)]
        numbers = [int(match[1]) for word in words if (match := _ENTITY.fullmatch(word))]
        found.append(np.array(numbers) if len(numbers) == len(words) else otherwise)
    return found
