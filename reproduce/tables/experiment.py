"""One table under one set of overrides: what the kinds of experiment have in common."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from reproduce.common.errors import InputError, MissingData, unknown
from reproduce.config.checks import flatten
from reproduce.config.composer import Composer
from reproduce.config.overrides import has_key, key_of
from reproduce.config.schema import Settings
from reproduce.runs.planning.data import Data
from reproduce.runs.stored.records import Records
from reproduce.tables.result import Cell, Result
from reproduce.tables.spec import Column, Row, Table, load_table
from reproduce.training.trainer import trainer_for

_SETS_A_LAYER = re.compile(r"model\.(?!max_|options)")


@dataclass
class Experiment:
    name: str
    overrides: list[str]
    composer: Composer
    data: Data

    def __post_init__(self) -> None:
        for key, instead in {"model": "rows", "dataset": "datasets"}.items():
            if has_key(self.overrides, key):
                raise InputError(f"A table sets its own {key}. Choose with {instead}=[...].")
        if has_key(self.overrides, "name"):
            raise InputError(
                "name is for the one run of `train`. A table's rows have their labels."
            )
        self.table: Table = load_table(self.name, self.composer.folders)
        self._composed: dict[tuple[str, ...], Settings] = {}

    def compose(self, overrides: Sequence[str]) -> Settings:
        if tuple(overrides) not in self._composed:
            self._composed[tuple(overrides)] = self.composer.settings(overrides)
        return self._composed[tuple(overrides)]

    @cached_property
    def settings(self) -> Settings:
        """The shared settings. A key that only some readers have is checked row by row."""
        own = ("model.", "dataset.")
        return self.compose([o for o in self.overrides if not key_of(o).startswith(own)])

    @property
    def profile(self) -> str:
        return self.settings.profile_name

    @property
    def records(self) -> Records:
        return Records(Path(self.settings.results_dir, self.profile))

    @property
    def rows(self) -> dict[str, Row]:
        return self.table.shown(self.profile, also=self.settings.rows or ())

    @property
    def columns(self) -> dict[str, Column]:
        return self.table.shown_columns(self.profile)

    def source_of(self, row: str) -> Row:
        """The row that says what a row's runs are: itself, or an ensemble's members."""
        return self.table.rows[self.table.rows[row].ensemble or row]

    def asks_for(self, row: str, dataset: str) -> bool:
        """Whether `rows` and `datasets` let this command start a cell's runs."""
        rows, datasets = self.settings.rows, self.settings.datasets
        return (not rows or row in rows) and (not datasets or dataset in datasets)

    def seeds(self, name: str, dataset: str) -> list[int]:
        """An ensemble with no seeds of its own has its members' row's."""
        own, row = self.table.for_profile(self.profile), self.table.rows[name]
        seeds = self.settings.seeds or own.seeds_for.get(name) or row.seeds
        if row.ensemble and not seeds:
            return self.seeds(row.ensemble, dataset)
        seeds = seeds or own.seeds_on.get(dataset) or own.seeds or self.table.seeds
        return list(dict.fromkeys(seeds))

    def row_overrides(self, row: str | None, dataset: str | None) -> list[str]:
        """The row's own, its profile's for the row and for the dataset, and then the user's.

        An ensemble has its members' row's, unless the profile gives it others. A reader that
        does not learn has no layers for the `model.` keys of the last two to set.
        """
        profile = self.table.for_profile(self.profile)
        own: list[str] = []
        if row:
            of_members = profile.overrides.get(self.table.rows[row].ensemble or row, [])
            own += self.source_of(row).overrides or []
            own += self.table.overrides
            own += profile.overrides.get(row, of_members)
            own += profile.overrides_at.get(row, {}).get(str(dataset), [])
        if dataset:
            own.append(f"dataset={dataset}")
        shared = [*profile.overrides_on.get(str(dataset), ()), *self.overrides]
        of_layers = [override for override in shared if _SETS_A_LAYER.match(key_of(override))]
        if of_layers and not trainer_for(self.compose(own)).learns:
            shared = [override for override in shared if override not in of_layers]
        return [*own, *shared]

    def require(self, dataset: str) -> None:
        """Refuse a dataset that this profile leaves out."""
        if reason := self.table.for_profile(self.profile).skip.get(dataset):
            raise MissingData(reason)

    def changed_settings(self, row: Row, settings: Settings, dataset: str) -> list[str]:
        """Each setting in which a run departs from its row under `profile=paper`."""
        own = [override for override in row.overrides or () if key_of(override) != "experiment"]
        paper = self.compose([*own, f"dataset={dataset}"])
        ours = dict(flatten(trainer_for(settings).identifying_settings()))
        theirs = dict(flatten(trainer_for(paper).identifying_settings()))
        keys = [key for key in sorted(ours | theirs) if ours.get(key) != theirs.get(key)]
        if "optimizer._target_" in keys:  # the other optimiser's own arguments go with it
            keys = [key for key in keys if key in ours or not key.startswith("optimizer.")]
        changed = [f"{key}={ours.get(key)} (paper: {theirs.get(key)})" for key in keys]
        if settings.init_from:
            changed.append("it starts from another run's weights")
        used, wanted = settings.model.embedding.vectors, paper.model.embedding.vectors
        if used != wanted and trainer_for(settings).learns:
            name = Path(used.path).name if used.path else used.spacy or used.member
            changed.append(f"word vectors {name or 'none'} (paper: {wanted.member or 'none'})")
        return changed

    def without_folders(self, text: str) -> str:
        """Results get committed and shared, so they name no one's folders."""
        return text.replace(self.settings.data_dir.rstrip("/") + "/", "<data_dir>/")

    def blank_cell(self, row: str, column: str) -> Cell:
        return Cell(
            row=row,
            column=column,
            status="missing",
            accuracy=None,
            n=None,
            interval=None,
            comparable=None,
            seeds=[],
            paper=self.table.paper(row, column),
        )

    def result(self, cells: list[Cell]) -> Result:
        table, own = self.table, self.table.for_profile(self.profile)
        result = Result(
            experiment=self.name,
            profile=self.profile,
            kind=table.kind,
            title=table.title,
            rows={name: row.label for name, row in self.rows.items()},
            columns={name: column.label for name, column in self.columns.items()},
            versus=None if own.without_versus else table.versus,
            notes=[*table.notes, *own.notes],
            cells=cells,
        )
        if not result.is_beside_a_paper:
            result.notes += [
                f"{row.label}: {row.differs}." for row in self.rows.values() if row.differs
            ]
        return result


def check_choices(experiments: Sequence[Experiment]) -> None:
    """Refuse a name in `rows` or `datasets` that none of the tables has."""
    settings = experiments[0].settings
    tables = [experiment.table for experiment in experiments]
    rows = {name for table in tables for name in table.rows}
    datasets = {c.dataset for table in tables for c in table.columns.values() if c.dataset}
    for row in settings.rows or ():
        if row not in rows:
            raise unknown("row", row, rows)
    for dataset in settings.datasets or ():
        if dataset not in datasets:
            raise unknown("dataset", dataset, datasets)
