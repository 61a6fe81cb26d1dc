"""A run that is ready to start."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from reproduce.common.errors import InputError
from reproduce.config import parts
from reproduce.config.composer import parts_of
from reproduce.config.schema import Settings
from reproduce.datasets.text.languages import language_in
from reproduce.readers.interface import Pretrained, Reader, kind_of
from reproduce.readers.limits import check_language, check_limits
from reproduce.runs import commands, further
from reproduce.runs.data import Data, Prepared
from reproduce.runs.identity import METHOD_VERSION
from reproduce.runs.info import ABOUT, Identity, Limits, shared
from reproduce.runs.migration import stored_as
from reproduce.runs.records import Records


@dataclass
class Job:
    settings: Settings
    overrides: list[str]
    config_dir: Path | None
    inputs: dict[str, Prepared]  # what the weights depend on: `train`, and `valid` if no holdout
    scored: dict[str, Prepared]
    pretrained: Pretrained | None
    digests: dict[str, str]  # of the user's code, and of the weights that it starts from

    @property
    def kind(self) -> type[Reader]:
        return kind_of(self.settings)

    @property
    def identity(self) -> Identity:
        data = {name: prepared.digest for name, prepared in self.inputs.items()} | self.digests
        if self.pretrained and self.pretrained.digest:
            data[self.pretrained.name] = self.pretrained.digest
        config = self.kind.deciding(self.settings)
        seed = self.settings.seed if self.kind.learns else None
        return Identity(method=METHOD_VERSION, config=config, data=data, seed=seed)

    @cached_property
    def stored(self) -> tuple[str, Identity]:
        """Its name, and its identity as its files spell it."""
        runs, records = Path(self.settings.runs_dir).absolute(), self.records.folder / "records"
        return stored_as(self.identity, self.settings.training, runs, records)

    @property
    def id(self) -> str:
        return self.stored[0]

    @property
    def folder(self) -> Path:
        return Path(self.settings.runs_dir, self.id).absolute()

    @property
    def is_trained(self) -> bool:
        return (self.folder / ABOUT).exists() and not self.settings.force

    @property
    def shorter(self) -> "Job | None":
        """The run with one restart fewer, which is step for step this one's beginning."""
        training = self.settings.training
        if not training.restarts:
            return None
        fewer = replace(training, restarts=training.restarts - 1 or None)
        return replace(self, settings=replace(self.settings, training=fewer))

    @property
    def records(self) -> Records:
        return Records(Path(self.settings.results_dir, self.settings.profile_name).absolute())

    @property
    def limits(self) -> Limits:
        return Limits(**shared(self.settings.model, Limits))

    @property
    def label(self) -> str:
        return commands.label(self.settings, self.overrides)

    @property
    def command(self) -> str:
        return commands.repeating(self.settings, self.overrides, self.config_dir)


def make_job(
    settings: Settings,
    overrides: Sequence[str],
    data: Data,
    scored: Iterable[str],
    config_dir: Path | None = None,
) -> Job:
    """Prepare the data of one run, and refuse it now if its reader cannot take it."""
    kind = kind_of(settings)
    kind.check(settings)
    digests = dict(_own_code(settings))
    read = ("train",) if settings.training.holdout else ("train", "valid")
    inputs = {name: data.split(settings, name) for name in read if kind.learns}
    sets = {name: data.split(settings, name) for name in scored}
    pretrained = kind.pretrained(settings, data)
    if settings.init_from and kind.learns:
        digests["init_from"] = further.first_weights(settings, pretrained)
    job = Job(settings, list(overrides), config_dir, inputs, sets, pretrained, digests)
    for name, prepared in (inputs | sets).items():
        store, where = prepared.open(), f"the {name} split of {settings.dataset.name}"
        check_limits(store, job.limits, where)
        if name != "train" and kind.learns and settings.dataset.splits[name].path:
            check_language(store, language_in(inputs["train"].open().commonest), where)
        if name == "train" and store.rows["usable"].sum() <= (settings.training.holdout or 0):
            raise InputError(f"{where} leaves no question whose answer is in its document.")
        if name != "train" and kind.learns:
            data.check_leak(settings, name)
    return job


def own_targets(settings: Settings) -> Iterator[tuple[str, str]]:
    """Each setting that names code of the user's, and that code."""
    named = {key: str(part["_target_"]) for key, part in parts_of(settings)}
    if "." in settings.model.kind:
        named["model.kind"] = settings.model.kind
    return ((key, target) for key, target in named.items() if parts.is_users(target))


def _own_code(settings: Settings) -> Iterator[tuple[str, str]]:
    """An edit to a user's code must make a new run, as a changed setting does."""
    for key, target in own_targets(settings):
        yield key.removeprefix("model."), parts.code_digest(target, key)
