"""A `Reader` answers questions. Runs, tables and commands know nothing else about it."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar

import numpy as np

from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.datasets.features import Batch
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.question import MOST_CHARACTERS, Question
from reproduce.datasets.token_store import Ints
from reproduce.readers.info import Limits, RunInfo
from reproduce.readers.kinds import KINDS

Outputs = Iterator[tuple[int, Batch]]  # a question's index, and its arrays by name


class Reader(ABC):
    shares_ties: ClassVar[bool] = False  # if not, the first best option in code-point order wins
    points: ClassVar[bool] = True  # into the document, so an answer that is not there earns nothing
    may_have_trained: ClassVar[bool] = True  # on some text, here or elsewhere
    lowercase = False  # whether it reads the questions in lower case

    def __init__(self, name: str) -> None:
        self.limits = Limits(name, False, MOST_CHARACTERS, None)

    @abstractmethod
    def outputs(self, questions: QuestionSet, chosen: Ints, names: Collection[str]) -> Outputs:
        """For each chosen question, in any order: `scores`, a log weight for each option, and
        those of the other named arrays that the reader has. They may be padded.

        Any answers of its own that are no option are listed as `outside`. One that is not held to
        the options at all gives `own_answers`, likeliest first, with their `own_probabilities` and
        whether it `folds_case`. `was_cut` says that it could not read the whole text.
        """

    @property
    def language(self) -> str | None:
        """zh or en, if it can answer in that language alone."""
        return None

    @property
    def known_words(self) -> Collection[str] | None:
        """The words that it has learned, if it learns any."""
        return None

    @property
    def spacy_model(self) -> str | None:
        """The one that has its word vectors, if any."""
        return None

    @property
    def model(self) -> Any:
        raise InputError(f"{self.limits.name} has no Keras model.")


@dataclass(frozen=True)
class Saved:
    """A finished run's files, and how they are to be opened."""

    folder: Path
    info: RunInfo
    pretrained_at: str | None  # where the user says that its vectors or model are now
    cache: Path | None
    precision: str | None  # that the user asks for in scoring, if any
    upgrade_layer: Callable[[Json], None]  # brings a saved layer's config up to date


class SavedReader(Reader):
    """Answers questions from a finished run's folder."""

    def __init__(self, saved: Saved) -> None:
        self.saved = saved
        self.folder, self.info, self.config = saved.folder, saved.info, saved.info.config
        self.limits = saved.info.reader
        self.lowercase = self.config["dataset"]["lowercase"]


class TextReader(SavedReader):
    """A reader that takes one question at a time, as text. Its settings are `self.options`.

    Write `score`, and name the class as `model.kind`. The project makes the instance.

    Examples:
        >>> class Longest(TextReader):
        ...     def score(self, question, options):
        ...         return [len(option) for option in options]
        >>> Longest.score(None, Question("Ada rang Bo", "___"), ["Ada", "Bo"])
        [3, 2]
    """

    points = False

    @property
    def options(self) -> Json:
        return dict(self.config["model"].get("options", {}))

    @abstractmethod
    def score(self, question: Question, options: Sequence[str]) -> Sequence[float]:
        """A log weight for each option. The question comes without its answer."""

    def outputs(self, questions: QuestionSet, chosen: Ints, names: Collection[str]) -> Outputs:
        for index in chosen.tolist():
            question, options = without_its_answer(questions, index)
            scores = np.array(self.score(question, options), float)
            if scores.shape != (len(options),):
                raise InputError(f"{self.limits.name} must give one score for each option.")
            yield index, {"scores": scores}


def without_its_answer(questions: QuestionSet, index: int) -> tuple[Question, list[str]]:
    """A question as text, and its options. Their order says nothing about the file's."""
    question, options = questions.store.question(index), questions.spellings(index)
    candidates = options if question.candidates else None
    return replace(question, answer=None, other_answers=(), candidates=candidates), options


def reader_class(kind: str) -> type[SavedReader]:
    """The class for a `model.kind`: one of ours, or a user's `module.Class`.

    A user's module must be imported already, so that a saved run can choose no code to load.
    """
    module, _, name = kind.rpartition(".")
    if kind in KINDS:
        found = resolve_name(f"{__package__}.{KINDS[kind].reader}")
    else:
        found = getattr(sys.modules.get(module), name, None)
    if not (isinstance(found, type) and issubclass(found, SavedReader)):
        raise InputError(
            f"No Reader is called '{kind}'. If it is your own, pass --import {module or 'MODULE'}."
        )
    return found
