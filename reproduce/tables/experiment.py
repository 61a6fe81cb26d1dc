"""One table under one set of overrides: what the kinds of experiment have in common."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from reproduce.common.errors import InputError, MissingData, unknown
from reproduce.config.checks import flatten
from reproduce.config.composer import Composer
from reproduce.config.overrides import has_key, joined, key_of
from reproduce.config.schema import Settings
from reproduce.runs.planning.data import Data
from reproduce.runs.stored.records import Records
from reproduce.tables.result import VECTORS, Cell, Changed, Result
from reproduce.tables.spec import Column, Row, Table, load_table
from reproduce.training.trainer import trainer_for


def _sets_a_layer(override: str) -> bool:
    return bool(re.match(r"model[./](?!max_|options)", key_of(override)))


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
        """An ensemble starts out with those of its members' row."""
        profile, row = self.table.for_profile(self.profile), self.table.rows[name]
        seeds = profile.seeds or self.table.seeds
        if row.ensemble:
            seeds = self.seeds(row.ensemble, dataset)
        seeds = row.seeds or seeds
        for entry in profile.runs:
            if entry.seeds and entry.applies_to(name, dataset):
                seeds = entry.seeds
        return list(dict.fromkeys(self.settings.seeds or seeds))

    def row_overrides(self, row: str | None, dataset: str | None) -> list[str]:
        """The row's own, the table's, its profile's, and then the user's.

        A reader that does not learn has no layers for the user's `model.` keys to set.
        """
        profile, known_as = self.table.for_profile(self.profile), self._known_as(row)
        own: list[str] = []
        if row:
            own += self.source_of(row).overrides or []
            own += self.table.overrides
            own += profile.overrides.get(str(known_as), [])
        if dataset:
            own.append(f"dataset={dataset}")
        for entry in profile.runs:
            if entry.applies_to(known_as, dataset):
                own += entry.overrides
        given = [override for override in self.overrides if not _sets_a_layer(override)]
        if given != self.overrides and trainer_for(self.compose(joined(own))).learns:
            given = self.overrides
        return joined([*own, *given])

    def _known_as(self, row: str | None) -> str | None:
        """An ensemble has the overrides of its members' row, unless the profile gives it others."""
        profile = self.table.for_profile(self.profile)
        of_entries = (name for one in profile.runs if one.overrides for name in one.rows or ())
        if not row or row in {*profile.overrides, *of_entries}:
            return row
        return self.table.rows[row].ensemble or row

    def require(self, dataset: str) -> None:
        """Refuse a dataset that this profile leaves out."""
        if reason := self.table.for_profile(self.profile).skip.get(dataset):
            raise MissingData(reason)

    def changed_settings(self, row: Row, settings: Settings, dataset: str) -> list[Changed]:
        """Each setting in which a run departs from its row under `profile=paper`."""
        own = [override for override in row.overrides or () if key_of(override) != "experiment"]
        paper = self.compose([*own, f"dataset={dataset}"])
        ours = dict(flatten(trainer_for(settings).identifying_settings()))
        theirs = dict(flatten(trainer_for(paper).identifying_settings()))
        keys = [key for key in sorted(ours | theirs) if ours.get(key) != theirs.get(key)]
        if "optimizer._target_" in keys:  # each optimiser's own arguments go with it
            keys = [key for key in keys if not re.match(r"optimizer\.(?!_target_)", key)]
        changed = [Changed(key, ours.get(key), theirs.get(key)) for key in keys]
        used, wanted = settings.model.embedding.vectors, paper.model.embedding.vectors
        if used != wanted and trainer_for(settings).learns:
            name = Path(used.path).name if used.path else used.spacy or used.member
            changed.append(Changed(VECTORS, name, wanted.member))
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
            versus=table.versus,
            compared_on=self._compared_on() if table.versus else None,
            notes=[*table.notes, *own.notes],
            cells=cells,
        )
        if not result.is_beside_a_paper:
            result.notes += [
                f"{row.label}: {row.differs}." for row in self.rows.values() if row.differs
            ]
        return result

    def _compared_on(self) -> list[str]:
        """The columns that say most about a difference. A validation set has chosen the
        checkpoints, and a test set gives way to the set of all its blanks.
        """
        sets = {name: (column.dataset, column.split) for name, column in self.columns.items()}
        return [
            name
            for name, (dataset, split) in sets.items()
            if split != "valid"
            and not (split == "test" and (dataset, "all_blanks") in sets.values())
        ]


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
