"""A table is data. This is what its YAML file in `conf/table/` may hold."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from reproduce.common.errors import InputError, unknown
from reproduce.config.checks import typed
from reproduce.config.folders import group, read_yaml

Kind = Literal["accuracy", "statistics", "settings", "lengths", "case", "time", "costs"]


@dataclass
class Column:
    label: str
    dataset: str | None = None
    split: str | None = None
    setting: str | None = None  # in a table of settings
    overrides: list[str] = field(default_factory=list)  # in a table of statistics
    imitates: str | None = None  # there, the column of official questions that ours are made after
    profiles: list[str] | None = None  # shown in these alone

    def is_shown_in(self, profile: str) -> bool:
        return not self.profiles or profile in self.profiles


@dataclass
class Row:
    label: str
    overrides: list[str] | None = None  # without these or `ensemble`, the row is only quoted
    ensemble: str | None = None  # the row whose seeds vote
    start_from: str | None = None  # the row whose runs these train further, seed by seed
    paper: list[float | None] | None = None  # one figure for each column
    seeds: list[int] | None = None
    datasets: list[str] | None = None  # run on these alone
    columns: list[str] | None = None  # scored on these alone
    differs: str | None = None  # why this is not quite the paper's model
    profiles: list[str] | None = None  # shown in these alone

    def is_shown_in(self, profile: str) -> bool:
        return not self.profiles or profile in self.profiles

    def runs_on(self, dataset: str | None) -> bool:
        has_a_reader = bool(self.overrides or self.ensemble)
        return has_a_reader and (not self.datasets or dataset in self.datasets)


@dataclass
class Runs:
    """Seeds and further overrides for some of a table's cells."""

    rows: list[str] | None = None  # None is all of them
    datasets: list[str] | None = None
    seeds: list[int] | None = None
    overrides: list[str] = field(default_factory=list)

    def applies_to(self, row: str | None, dataset: str | None) -> bool:
        is_its_row = not self.rows or row in self.rows
        return is_its_row and (not self.datasets or dataset in self.datasets)


@dataclass
class ForProfile:
    rows: list[str] | None = None
    seeds: list[int] | None = None
    overrides: dict[str, list[str]] = field(default_factory=dict)  # by row, after its own
    runs: list[Runs] = field(default_factory=list)  # after those two; a later entry wins
    notes: list[str] = field(default_factory=list)  # after the table's own
    skip: dict[str, str] = field(default_factory=dict)  # dataset to reason
    required: list[str] = field(default_factory=list)  # columns that `check` must find measured
    at_least: dict[str, dict[str, float]] = field(default_factory=dict)  # by row, then column
    missed: list[str] = field(default_factory=list)  # rows that are known to miss `at_least`


@dataclass
class Table:
    title: str
    kind: Kind = "accuracy"
    columns: dict[str, Column] = field(default_factory=dict)
    rows: dict[str, Row] = field(default_factory=dict)
    seeds: list[int] = field(default_factory=lambda: [1, 2, 3])
    overrides: list[str] = field(default_factory=list)  # for every row, after its own
    statistics: str | None = None  # the table of counts to print before training
    versus: str | None = None  # the row that the others are tested against
    notes: list[str] = field(default_factory=list)
    profiles: dict[str, ForProfile] = field(default_factory=dict)

    def for_profile(self, profile: str) -> ForProfile:
        return self.profiles.get(profile, ForProfile())

    def shown(self, profile: str, also: Sequence[str] = ()) -> dict[str, Row]:
        usual = [name for name, row in self.rows.items() if row.is_shown_in(profile)]
        names = {*(self.for_profile(profile).rows or usual), *also}
        return {name: row for name, row in self.rows.items() if name in names}

    def has_runs(self, row: str, column: str) -> bool:
        own = self.rows[row]
        return own.runs_on(self.columns[column].dataset) and column in (own.columns or self.columns)

    def shown_columns(self, profile: str) -> dict[str, Column]:
        return {name: one for name, one in self.columns.items() if one.is_shown_in(profile)}

    def required(self, profile: str) -> Iterator[tuple[str, str]]:
        """The cells that `check` must find measured."""
        for name in self.shown(profile):
            for column in self.for_profile(profile).required:
                if self.has_runs(name, column):
                    yield name, column

    def paper(self, row: str, column: str) -> float | None:
        figures = self.rows[row].paper
        return figures[list(self.columns).index(column)] if figures else None


def load_table(name: str, folders: list[Path]) -> Table:
    files = group("table", folders)
    if name not in files:
        raise unknown("table", name, files)
    content = read_yaml(files[name])
    try:
        table: Table = typed(content, Table)
        _validate(table)
    except ValueError as error:
        raise InputError(f"{files[name]}: {error}") from None
    return table


def _validate(table: Table) -> None:
    if not table.rows or not table.columns:
        raise ValueError("a table needs rows and columns")
    for name, column in table.columns.items():
        if table.kind != "settings" and not (column.dataset and column.split):
            raise ValueError(f"column {name} needs a dataset and a split")
        _require("column", [column.imitates], table.columns)
    _require("row", [table.versus], table.rows)
    for name, row in table.rows.items():
        if row.paper and len(row.paper) != len(table.columns):
            raise ValueError(f"row {name} needs one paper figure, or null, for each column")
        _require("row", [row.ensemble, row.start_from], table.rows)
        _require("column", row.columns or (), table.columns)
        start = table.rows.get(row.start_from or "")
        if start and (start.start_from or not start.overrides):
            raise ValueError(f"row {name} must start from a row that is trained from scratch")
    for own in table.profiles.values():
        rows = [*own.at_least, *own.missed, *own.overrides, *(own.rows or ())]
        _require("row", rows, table.rows)
        datasets = {str(column.dataset) for column in table.columns.values()}
        for entry in own.runs:
            _require("row", entry.rows or (), table.rows)
            _require("dataset", entry.datasets or (), datasets)
        with_targets = [column for targets in own.at_least.values() for column in targets]
        _require("column", [*own.required, *with_targets], table.columns)


def _require(kind: str, names: Iterable[str | None], valid: Collection[str]) -> None:
    for name in names:
        if name and name not in valid:
            raise unknown(kind, name, valid)
