"""A run that is ready to start."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from reproduce.common.errors import InputError
from reproduce.config.composer import Composer
from reproduce.config.schema import Settings
from reproduce.datasets.text.languages import language_in
from reproduce.readers.info import ABOUT, Identity, Limits, Named, Origin, Record, shared
from reproduce.readers.limits import check_language, check_limits
from reproduce.runs.identity import naming, our_code, own_code
from reproduce.runs.planning import init_from, labels
from reproduce.runs.planning.data import Data
from reproduce.runs.stored import provenance
from reproduce.runs.stored.folder import read_info, read_own_record
from reproduce.runs.stored.prepared import Prepared
from reproduce.runs.stored.records import Records
from reproduce.training.trainer import Pretrained, Trainer, trainer_for


@dataclass(kw_only=True)
class Job:
    settings: Settings
    overrides: list[str]
    profile: str
    config_dir: Path | None
    inputs: dict[str, Prepared]  # what the weights depend on: `train`, and `valid` if no holdout
    scored: list[Prepared]
    pretrained: Pretrained | None
    first_weights: str | None  # the digest of those of `init_from`
    our_edits: dict[str, str]
    own_code: dict[str, str]
    for_ensemble: bool = False  # if so, its record keeps every option's probability

    @property
    def trainer(self) -> Trainer:
        return trainer_for(self.settings)

    @property
    def identity(self) -> Identity:
        data = {name: prepared.digest for name, prepared in self.inputs.items()}
        if self.first_weights:
            data["init_from"] = self.first_weights
        if self.pretrained and self.pretrained.digest:
            data[self.pretrained.name] = self.pretrained.digest
        config = self.trainer.identifying_settings()
        return Identity(
            method=our_code.method(config, has_own_code=bool(self.own_code)),
            code=self.own_code | self.our_edits,
            config=config,
            data=data,
            seed=self.settings.seed if self.trainer.learns else None,
        )

    @cached_property
    def _name_and_folder(self) -> tuple[str, Path]:
        return naming.name_and_folder(self.identity, self.records.records_folder, self._runs)

    @property
    def id(self) -> str:
        return self._name_and_folder[0]

    @property
    def folder(self) -> Path:
        return self._name_and_folder[1]

    @property
    def _runs(self) -> Path:
        return Path(self.settings.runs_dir).absolute()

    def of_other_code(self) -> list[Named]:
        """The stored runs that this one would be, but for its code."""
        return naming.of_other_code(self.identity, self.records.records_folder, self._runs)

    @property
    def is_trained(self) -> bool:
        return (self.folder / ABOUT).exists() and not self.settings.force

    @property
    def has_only_a_record(self) -> bool:
        """As a run does that was made on another machine."""
        is_recorded = self.trainer.learns and self.records.find(self.id) is not None
        return is_recorded and not (self.folder / ABOUT).exists()

    @property
    def lacks_scores(self) -> bool:
        """Whether its record in the results has yet to be scored on any of its sets."""
        return self.records.lacks(self.id, self.scored, self.for_ensemble)

    @property
    def records(self) -> Records:
        return Records(Path(self.settings.results_dir, self.settings.profile_name).absolute())

    def own_record(self, folder: Path | None = None) -> Record | None:
        """The scores of the weights in its folder. The results may hold another machine's."""
        folder = folder or self.folder
        if not (folder / ABOUT).exists():
            return None
        record = read_own_record(folder) or self.records.find(self.id)
        return record if record and record.weights == read_info(folder).weights else None

    @property
    def limits(self) -> Limits:
        return Limits(**shared(self.settings.model, Limits))

    @property
    def label(self) -> str:
        return labels.label(self.settings, self.overrides)

    @property
    def short_label(self) -> str:
        """For lines of progress, once `label` has been shown."""
        return f"{self.settings.model.name} {self.id[:6]}"

    @property
    def command(self) -> str:
        return labels.command(self._recorded_overrides, self.config_dir)

    @property
    def command_to_resume(self) -> str:
        return labels.command(labels.resuming(self.settings, self.overrides), self.config_dir)

    def origin(self) -> Origin:
        return provenance.origin(self.command, self.profile, self._recorded_overrides)

    @property
    def _recorded_overrides(self) -> list[str]:
        return [*labels.repeating(self.settings, self.overrides), "test=true"]


def make_job(
    settings: Settings,
    overrides: Sequence[str],
    composer: Composer,
    data: Data,
    scored: Iterable[str],
) -> Job:
    """Prepare the data of one run, and refuse it now if its reader cannot take it."""
    trainer = trainer_for(settings)
    trainer.check()
    inputs = {}
    if trainer.learns:
        inputs["train"] = data.split(settings, "train")
        if not settings.training.holdout:
            inputs["valid"] = data.split(settings, "valid")
    sets = {name: data.split(settings, name) for name in scored}
    pretrained = trainer.pretrained(data.sources)
    first_weights = None
    if settings.init_from and trainer.learns:
        first_weights = init_from.first_weights(settings, pretrained)
    job = Job(
        settings=settings,
        overrides=list(overrides),
        profile=composer.profile(overrides),
        config_dir=composer.config_dir,
        inputs=inputs,
        scored=list(sets.values()),
        pretrained=pretrained,
        first_weights=first_weights,
        our_edits=data.once(our_code.edits),
        own_code=own_code.digests(trainer.identifying_settings()),
    )
    for prepared in (inputs | sets).values():
        _check_split(job, prepared, data)
    return job


def _check_split(job: Job, prepared: Prepared, data: Data) -> None:
    settings, name, store = job.settings, prepared.split, prepared.open()
    where = f"the {name} split of {settings.dataset.name}"
    check_limits(store, job.limits, where)
    if name == "train":
        if store.rows["usable"].sum() <= (settings.training.holdout or 0):
            raise InputError(f"{where} leaves no question whose answer is in its document.")
    elif job.trainer.learns:
        if settings.dataset.splits[name].path:
            check_language(store, language_in(job.inputs["train"].open().commonest), where)
        data.check_leak(settings, name)
