"""A `Reader` is anything that answers questions. Runs, tables and commands know only this."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.config.schema import Extent, Settings
from reproduce.config.trees import deciding
from reproduce.datasets.features import Batch
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.question import Question
from reproduce.datasets.token_store import Ints, Store
from reproduce.runs.info import Record, RunInfo, Trained

if TYPE_CHECKING:
    from reproduce.runs.data import Data

Outputs = Iterator[tuple[int, Batch]]  # a question's index, and its arrays by name


@dataclass(frozen=True)
class Pretrained:
    """Word vectors or a model that a reader builds on, and that stay outside its run."""

    name: str  # in the run's identity
    location: str
    digest: str | None  # None where the location is a published name


@dataclass(frozen=True)
class Task:
    """What `fit` is given."""

    settings: Settings
    train: Store
    valid: Store | None  # None with `training.holdout`
    pretrained: Pretrained | None
    start: "Reader | None"  # the finished run of `init_from`
    folder: Path  # for the reader's files, and its checkpoints
    label: str
    check_stop: Callable[[], None]  # raises KeyboardInterrupt when it should save and stop
    bar: bool
    shorter: "Reader | None" = None  # the finished run with one restart fewer, to go on from


class Reader(ABC):
    """An instance answers from a finished run's folder. The class plans and trains such runs, and
    imports no Keras to plan.
    """

    learns: ClassVar[bool] = False  # if so, it has seeds, training questions and `fit`
    shares_ties: ClassVar[bool] = False  # else the first best option in code-point order wins
    points: ClassVar[bool] = True  # into the document: an answer that is not there earns nothing
    stored_files: ClassVar[tuple[str, ...]] = ()  # that `fit` leaves; opening checks their digests

    def __init__(
        self, folder: Path, info: RunInfo, pretrained: str | None, cache: Path | None
    ) -> None:
        self.folder, self.info, self.config = folder, info, info.config
        self.pretrained_at = pretrained  # where the user says that it is now
        self.cache = cache

    @abstractmethod
    def outputs(self, questions: QuestionSet, chosen: Ints, names: Collection[str]) -> Outputs:
        """For each chosen question, in any order: `scores`, a log weight for each option, and
        those of the other named arrays that the reader has. They may be padded.

        A reader that chooses none of the options gives each minus infinity, and its own answer as
        `outside`.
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
    def model(self) -> Any:
        raise InputError(f"{self.folder} is a {self.info.model} run, and has no Keras model.")

    @classmethod
    def deciding(cls, settings: Settings) -> Json:
        """The settings that shape a run's numbers."""
        model, dataset = deciding(settings.model), settings.dataset
        own = {key: model[key] for key in ("kind", "baseline", "options") if model.get(key)}
        return {"model": own, "dataset": {"name": dataset.name, "lowercase": dataset.lowercase}}

    @classmethod
    def check(cls, settings: Settings) -> None:
        """Refuse settings that it cannot run, before any data is read."""
        return None

    @classmethod
    def pretrained(cls, settings: Settings, data: "Data") -> Pretrained | None:
        return None

    @classmethod
    def cost(cls, settings: Settings, data: Extent) -> tuple[float, float]:
        """A rough forecast of training's seconds, and of its bytes at the peak."""
        return 0.0, 0.0

    @classmethod
    def take_process(cls, settings: Settings) -> None:
        """Called first in a process that does nothing but this run."""
        return None

    @classmethod
    def fit(cls, task: Task) -> Trained:
        """Learn, and leave in `task.folder` what an instance needs."""
        return Trained()

    @classmethod
    def described(cls, record: Record) -> str | None:
        """What ran, for a table's label."""
        return None


class TextReader(Reader):
    """A reader that takes one question at a time, as text. Its settings are `self.options`."""

    points = False

    @property
    def options(self) -> Json:
        return dict(self.config["model"].get("options", {}))

    @abstractmethod
    def score(self, question: Question, options: Sequence[str]) -> Sequence[float]:
        """A log weight for each option. The question comes without its answer."""

    def outputs(self, questions: QuestionSet, chosen: Ints, names: Collection[str]) -> Outputs:
        for index in chosen.tolist():
            options, question = questions.spellings(index), questions.store.question(index)
            asked = replace(question, answer=None, candidates=question.candidates and options)
            scores = np.array(self.score(asked, options), float)
            if scores.shape != (len(options),):
                raise InputError(f"{self.info.model} must give one score for each option.")
            yield index, {"scores": scores}


def kind_of(settings: Settings) -> type[Reader]:
    kind = settings.model.kind
    if "." in kind:
        try:
            import_module(kind.rpartition(".")[0])
        except ImportError as error:
            raise InputError(f"model.kind is '{kind}': {error}.") from None
    return named_kind(kind)


def named_kind(kind: str) -> type[Reader]:
    """One of ours by its module's name. A user's `module.Class` must be imported already, so that
    a saved run can choose no code to load.
    """
    home, _, name = kind.rpartition(".")
    if home:
        found = [getattr(sys.modules.get(home), name, None)]
    else:
        home = f"{__package__}.{name}"
        exists = name.isidentifier() and Path(__file__).with_name(f"{name}.py").exists()
        found = [*vars(import_module(home)).values()] if exists else []
    for one in found:
        if isinstance(one, type) and issubclass(one, Reader) and one.__module__ == home:
            return one
    raise InputError(f"No Reader is called '{kind}'. If it is your own, pass --import {home}.")
