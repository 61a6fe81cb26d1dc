"""A batch is a dict of named arrays, its features. Each is declared once, with `feature`.

A module in this package is found by itself. Sequences are padded on the right.
"""

import pkgutil
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from inspect import isfunction
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from reproduce.common.errors import InputError
from reproduce.datasets.options import Example, QuestionSet
from reproduce.datasets.token_store import Ints

Array = NDArray[Any]
Batch = dict[str, Array]
Tokens = Sequence[str]


class Tagger(Protocol):
    def tags(self, texts: Iterable[Tokens]) -> list[Ints]: ...


class PretrainedEncoder(Protocol):
    def apart(self, texts: Sequence[Tokens]) -> Batch: ...
    def together(self, documents: Sequence[Tokens], queries: Sequence[Tokens]) -> Batch: ...
    def states(self, text: Tokens) -> Array: ...


@dataclass(frozen=True)
class Helpers:
    """Models that some features are made with."""

    tagger: Tagger | None = None
    encoder: PretrainedEncoder | None = None


@dataclass(frozen=True, eq=False)
class BatchQuestions:
    """What a batch's features are made from. The project makes it, and it holds no answer.

    Its words are in lower case if the run folds case.

    Attributes:
        documents: Each question's document, as tokens.
        queries: Each question's query, as tokens.
        words: The batch's distinct words.

    Examples:
        >>> @feature("words", dtype="bool")
        ... def is_number(batch: BatchQuestions):
        ...     return np.array([word.isdigit() for word in batch.words])
        >>> Inputs()["is_number"].dtype
        'bool'
    """

    questions: QuestionSet
    examples: Sequence[Example]
    words: Sequence[str]  # those with an embedding row first
    word_rows: Ints
    new_vectors: Array
    places: Sequence[Ints]  # among `words`: of a document's tokens, its query's, the next one's...
    mentions: Sequence[Array]
    indices: Ints  # among `questions`
    vocabulary_size: int  # the embedding's rows
    rng: np.random.Generator | None  # in training alone
    helpers: Helpers

    @property
    def tagger(self) -> Tagger:
        if not self.helpers.tagger:
            raise InputError("This reader reads tags: set model.options.tagger=en_core_web_sm.")
        return self.helpers.tagger

    @property
    def encoder(self) -> PretrainedEncoder:
        if not self.helpers.encoder:
            raise InputError("This reader reads word pieces: choose model/encoder=pretrained.")
        return self.helpers.encoder

    @cached_property
    def documents(self) -> list[list[str]]:
        return [[self.questions.words[i] for i in one.document] for one in self.examples]

    @cached_property
    def queries(self) -> list[list[str]]:
        return [[self.questions.words[i] for i in one.query] for one in self.examples]

    @cached_property
    def written(self) -> list[list[str]]:
        """A document's tokens in their own case, its query's, the next one's..."""
        store = self.questions.store
        parts = (part for index in self.indices for part in store.parts(index)[:2])
        return [[store.words[i] for i in part.tolist()] for part in parts]


Make = TypeVar("Make", bound=Callable[[BatchQuestions], Any])


@dataclass(frozen=True)
class Feature:
    axes: tuple[str | int, ...]
    dtype: str
    make: Callable[[BatchQuestions], Any]

    @property
    def summary(self) -> str:
        """The first paragraph of its function's docstring."""
        text = self.make.__doc__ if isfunction(self.make) else None
        return " ".join((text or "").split("\n\n")[0].split())

    def of(self, batch: BatchQuestions) -> Array:
        made = self.make(batch)
        whole = isinstance(made, np.ndarray)
        return np.asarray(made if whole else pad([*map(np.asarray, made)]), self.dtype)


_declared: dict[str, Feature] = {}


def feature(*axes: str | int, dtype: str, name: str | None = None) -> Callable[[Make], Make]:
    """Declare a further array of the batch, which the decorated function makes.

    The function takes a `BatchQuestions`. It returns the array, or its rows, which get padded with
    zeros.

    Args:
        *axes: Each is a fixed size, or what it runs over: "questions", "words", "document",
            "query", or any other name.
        dtype: The array's type.
        name: By default, the function's.

    Examples:
        >>> @feature("questions", dtype="int32")
        ... def query_length(batch):
        ...     return np.array([len(query) for query in batch.queries])
        >>> Inputs()["query_length"].shape
        (None,)
    """

    def declare(make: Make) -> Make:
        _declared[name or make.__name__] = Feature(axes, dtype, make)
        return make

    return declare


def named(name: str) -> Feature:
    _import_ours()
    if name not in _declared:
        raise InputError(
            f"No feature is called '{name}'. If it is your own, import its module first (--import)."
        )
    return _declared[name]


@cache
def _import_ours() -> None:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")


def pad(rows: Sequence[Array]) -> Array:
    """Stack arrays of unequal shape, filling with zeros on the right."""
    shape = np.max([row.shape for row in rows], axis=0)
    table = np.zeros((len(rows), *shape), rows[0].dtype)
    for target, row in zip(table, rows, strict=True):
        target[tuple(map(slice, row.shape))] = row
    return table
