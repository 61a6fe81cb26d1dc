"""A run that is ready to start."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from reproduce.common.errors import InputError
from reproduce.config.schema import Settings
from reproduce.datasets.text.languages import language_in
from reproduce.readers.info import ABOUT, Identity, Limits, shared
from reproduce.readers.limits import check_language, check_limits
from reproduce.runs import commands, further
from reproduce.runs.behaviour import Behaviour, our_source
from reproduce.runs.data import Data
from reproduce.runs.naming import name_for
from reproduce.runs.prepared import Prepared
from reproduce.runs.records import Records
from reproduce.training.trainer import Pretrained, Trainer, trainer_for


@dataclass
class Job:
    settings: Settings
    overrides: list[str]
    config_dir: Path | None
    inputs: dict[str, Prepared]  # what the weights depend on: `train`, and `valid` if no holdout
    scored: dict[str, Prepared]
    pretrained: Pretrained | None
    first_weights: str | None  # the digest of those of `init_from`
    behaviour: Behaviour
    for_ensemble: bool = False  # if so, its record keeps every option's probability

    @property
    def trainer(self) -> Trainer:
        return trainer_for(self.settings)

    @property
    def identity(self) -> Identity:
        trainer = self.trainer
        data = {name: prepared.digest for name, prepared in self.inputs.items()}
        if self.first_weights:
            data["init_from"] = self.first_weights
        if self.pretrained and self.pretrained.digest:
            data[self.pretrained.name] = self.pretrained.digest
        seed = self.settings.seed if trainer.learns else None
        config = trainer.identifying_settings()
        return Identity(method=trainer.method, config=config, data=data, seed=seed)

    @cached_property
    def id(self) -> str:
        return name_for(self.identity, self.behaviour, self.settings, self.records.records_folder)

    @property
    def folder(self) -> Path:
        return Path(self.settings.runs_dir, self.id).absolute()

    @property
    def is_trained(self) -> bool:
        return (self.folder / ABOUT).exists() and not self.settings.force

    @property
    def lacks_scores(self) -> bool:
        """Whether its record in the results has yet to be scored on any of its sets."""
        return self.records.lacks(self.id, self.scored.values(), self.for_ensemble)

    @cached_property
    def shorter(self) -> "Job | None":
        """The run with one restart fewer, which is step for step this one's beginning."""
        training = self.settings.training
        if not training.restarts:
            return None
        fewer = replace(training, restarts=training.restarts - 1 or None)
        settings = replace(self.settings, training=fewer)
        return replace(self, settings=settings, behaviour=self.behaviour.with_settings(settings))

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
    def short_label(self) -> str:
        """For lines of progress, once `label` has been shown."""
        return f"{self.settings.model.name} {self.id[:6]}"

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
    trainer = trainer_for(settings)
    trainer.check()
    inputs = {}
    if trainer.learns:
        inputs["train"] = data.split(settings, "train")
        if not settings.training.holdout:
            inputs["valid"] = data.split(settings, "valid")
    behaviour = Behaviour(settings, inputs.get("train"), data.once(our_source))
    sets = {name: data.split(settings, name) for name in scored}
    pretrained = trainer.pretrained(data.sources)
    first_weights = None
    if settings.init_from and trainer.learns:
        first_weights = further.first_weights(settings, pretrained)
    job = Job(
        settings, list(overrides), config_dir, inputs, sets, pretrained, first_weights, behaviour
    )
    for name, prepared in (inputs | sets).items():
        _check_split(job, name, prepared, data)
    return job


def _check_split(job: Job, name: str, prepared: Prepared, data: Data) -> None:
    settings, store = job.settings, prepared.open()
    where = f"the {name} split of {settings.dataset.name}"
    check_limits(store, job.limits, where)
    if name == "train":
        if store.rows["usable"].sum() <= (settings.training.holdout or 0):
            raise InputError(f"{where} leaves no question whose answer is in its document.")
    elif job.trainer.learns:
        if settings.dataset.splits[name].path:
            check_language(store, language_in(job.inputs["train"].open().commonest), where)
        data.check_leak(settings, name)
