"""One table under one set of overrides: what the kinds of experiment have in common."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from reproduce.common.errors import InputError, MissingData, unknown
from reproduce.config.composer import Composer
from reproduce.config.overrides import key_of
from reproduce.config.schema import Settings
from reproduce.config.trees import flatten
from reproduce.readers.interface import kind_of
from reproduce.runs.data import Data
from reproduce.runs.records import Records
from reproduce.tables.result import Cell, Result
from reproduce.tables.spec import Column, Row, Table, load_table


@dataclass
class Experiment:
    name: str
    overrides: list[str]
    composer: Composer
    data: Data

    def __post_init__(self) -> None:
        for key in {"model", "dataset"} & set(map(key_of, self.overrides)):
            instead = {"model": "rows=[...]", "dataset": "datasets=[...]"}
            raise InputError(f"A table sets its own {key}. Choose with {instead[key]}.")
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

    def row_overrides(self, row: str | None, dataset: str | None) -> list[str]:
        """The row's own, its profile's for the row and for the dataset, then the user's.

        An ensemble has its members' row's, unless the profile gives it others. A reader that
        does not learn has no layers for the user's `model.` keys to set.
        """
        own: list[str] = []
        if row:
            source, by_row = (
                self.table.rows[row].ensemble or row,
                self.table.for_profile(self.profile).overrides,
            )
            own += [*(self.table.rows[source].overrides or ()), *self.table.overrides]
            own += by_row.get(row, by_row.get(source, ()))
        own += [f"dataset={dataset}"] if dataset else []
        shared = self.table.for_profile(self.profile).overrides_on.get(str(dataset), ())
        given = [*shared, *self.overrides]
        layers = [o for o in given if re.match(r"model\.(?!max_|options)", key_of(o))]
        if layers and not kind_of(self.compose(own)).learns:
            given = [o for o in given if o not in layers]
        return [*own, *given]

    def require(self, dataset: str) -> None:
        """Refuse a dataset that this profile leaves out."""
        if reason := self.table.for_profile(self.profile).skip.get(dataset):
            raise MissingData(reason)

    def changed_settings(self, row: Row, settings: Settings, dataset: str) -> list[str]:
        """Each setting in which a run departs from its row under `profile=paper`."""
        paper = self.compose([*(row.overrides or ()), f"dataset={dataset}"])
        ours, theirs = (dict(flatten(kind_of(s).deciding(s))) for s in (settings, paper))
        keys = [key for key in sorted(ours | theirs) if ours.get(key) != theirs.get(key)]
        if "optimizer._target_" in keys:  # the other optimiser's own arguments go with it
            keys = [key for key in keys if key in ours or not key.startswith("optimizer.")]
        changed = [f"{key}={ours.get(key)} (paper: {theirs.get(key)})" for key in keys]
        changed += ["it starts from another run's weights"] if settings.init_from else []
        used, wanted = (s.model.embedding.vectors for s in (settings, paper))
        if used != wanted and kind_of(settings).learns:
            name = Path(used.path).name if used.path else used.spacy or used.member
            changed.append(f"word vectors {name} (paper: {wanted.member or 'none'})")
        return changed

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
        table = self.table
        return Result(
            experiment=self.name,
            profile=self.profile,
            kind=table.kind,
            title=table.title,
            rows={name: row.label for name, row in self.rows.items()},
            columns={name: column.label for name, column in self.columns.items()},
            versus=table.versus,
            notes=[*table.notes, *table.for_profile(self.profile).notes],
            cells=cells,
        )


def check_choices(experiments: Sequence[Experiment]) -> None:
    """Refuse a name in `rows` or `datasets` that none of the tables has."""
    tables, settings = [experiment.table for experiment in experiments], experiments[0].settings
    rows = {name for table in tables for name in table.rows}
    datasets = {c.dataset for table in tables for c in table.columns.values() if c.dataset}
    for kind, chosen, valid in (
        ("row", settings.rows, rows),
        ("dataset", settings.datasets, datasets),
    ):
        for name in chosen or ():
            if name not in valid:
                raise unknown(kind, name, valid)
