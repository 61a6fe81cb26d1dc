"""A `Trainer` makes a run from settings: it checks them, and fits the reader.

It imports no Keras to plan.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar

from reproduce.common.errors import InputError, MissingData
from reproduce.common.json_files import Json
from reproduce.config.schema import INCIDENTAL, Settings
from reproduce.datasets.token_store import Store
from reproduce.readers.info import Record, Trained
from reproduce.readers.interface import SavedReader, reader_class
from reproduce.readers.kinds import KINDS
from reproduce.training.sources import Sources


@dataclass(frozen=True)
class Pretrained:
    """Word vectors or a model that a reader builds on, and that stay outside its run."""

    name: str  # in the run's identity
    location: str
    digest: str | None  # None where the location is a published name


@dataclass(frozen=True, kw_only=True)
class Task:
    """What `fit` is given."""

    settings: Settings
    train: Store
    valid: Store | None  # None with `training.holdout`
    pretrained: Pretrained | None
    start: SavedReader | None  # the finished run of `init_from`
    folder: Path  # for the reader's files, and its checkpoints
    label: str
    check_stop: Callable[[], None]  # raises KeyboardInterrupt when it should save and stop
    bar: bool
    callbacks: Sequence[Any] = ()  # Keras's


class Trainer:
    """This base serves a reader that learns nothing, such as a user's `TextReader`."""

    learns: ClassVar[bool] = False  # if so, it has seeds and training questions
    stored_files: ClassVar[tuple[str, ...]] = ()  # that `fit` leaves in the run's folder
    reads_text: ClassVar[bool] = False  # as it was written, where the others read its tokens

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def check(self) -> None:
        """Refuse settings that it cannot run, before any data is read."""

    def identifying_settings(self) -> Json:
        """The settings that shape the run's numbers."""
        model, dataset = identifying(self.settings.model), self.settings.dataset
        return {
            "model": {key: model[key] for key in ("kind", "baseline", "options") if model.get(key)},
            "dataset": {"name": dataset.name, "lowercase": dataset.lowercase},
        }

    def pretrained(self, sources: Sources) -> Pretrained | None:
        return None

    def lacking(self) -> list[MissingData]:
        """The packages that its run would need and that are not installed, each with its cure."""
        return []

    def set_up_process(self) -> None:
        """Called first in a process that does nothing but this run."""

    def without_training(self) -> Trained:
        """Stands for `fit`, if the reader does not learn."""
        return Trained()

    def fit(self, task: Task) -> Trained:
        """Learn, and leave in `task.folder` what the reader needs."""
        return Trained()

    def describe(self, record: Record) -> str | None:
        """What ran, for a table's label."""
        return None


def trainer_for(settings: Settings) -> Trainer:
    kind = settings.model.kind
    if kind in KINDS:
        trainer: Trainer = resolve_name(f"{__package__}.kinds.{KINDS[kind].trainer}")(settings)
        return trainer
    if "." in kind:
        try:
            import_module(kind.rpartition(".")[0])
        except ImportError as error:
            raise InputError(f"model.kind is '{kind}': {error}.") from None
    reader_class(kind)  # refuses a name that is no reader's
    return Trainer(settings)


def identifying(section: Any) -> Any:
    """A section of the settings, without those that are incidental or unset. 1.0 is spelled 1."""
    if is_dataclass(section):
        names = [field.name for field in fields(section) if field.metadata != INCIDENTAL]
        values = {name: getattr(section, name) for name in names}
        return {name: identifying(value) for name, value in values.items() if value is not None}
    if isinstance(section, dict):
        return {name: identifying(value) for name, value in section.items()}
    if isinstance(section, float) and section.is_integer():
        return int(section)
    return section
