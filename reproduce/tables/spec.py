"""A table is data. This is what its YAML file in `conf/table/` may hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from reproduce.common.errors import InputError, unknown
from reproduce.config import yaml_files
from reproduce.config.trees import typed


@dataclass
class Column:
    label: str
    dataset: str | None = None
    split: str | None = None
    setting: str | None = None  # in a table of settings
    overrides: list[str] = field(default_factory=list)  # in a table of statistics
    imitates: str | None = None  # there, the column of official questions that ours are made after
    profiles: list[str] | None = None  # shown in these alone


@dataclass
class Row:
    label: str
    overrides: list[str] | None = None  # without these or `ensemble`, the row is only quoted
    ensemble: str | None = None  # the row whose seeds vote
    paper: list[float | None] | None = None  # one figure for each column
    seeds: list[int] | None = None
    datasets: list[str] | None = None  # run on these alone
    differs: str | None = None  # why this is not quite the paper's model
    profiles: list[str] | None = None  # shown in these alone


@dataclass
class ForProfile:
    seeds: list[int] | None = None
    seeds_on: dict[str, list[int]] = field(default_factory=dict)  # by dataset
    seeds_for: dict[str, list[int]] = field(default_factory=dict)  # by row
    rows: list[str] | None = None
    overrides: dict[str, list[str]] = field(default_factory=dict)  # by row, after its own
    notes: list[str] = field(default_factory=list)  # after the table's own
    skip: dict[str, str] = field(default_factory=dict)  # dataset to reason
    overrides_on: dict[str, list[str]] = field(default_factory=dict)  # by dataset, for every row
    required: list[str] = field(default_factory=list)  # columns that `check` must find measured
    at_least: dict[str, dict[str, float]] = field(default_factory=dict)  # by row, then column
    short: dict[str, dict[str, float]] = field(default_factory=dict)  # known misses, as `at_least`


@dataclass
class Table:
    title: str
    kind: Literal["accuracy", "statistics", "settings", "lengths", "case", "time", "costs"] = (
        "accuracy"
    )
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
        usual = [name for name, row in self.rows.items() if profile in (row.profiles or [profile])]
        names = self.for_profile(profile).rows or usual
        return {name: row for name, row in self.rows.items() if name in names or name in also}

    def shown_columns(self, profile: str) -> dict[str, Column]:
        return {k: c for k, c in self.columns.items() if profile in (c.profiles or [profile])}

    def required(self, profile: str) -> Iterator[tuple[str, str]]:
        """The cells that `check` must find measured."""
        for name, row in self.shown(profile).items():
            for column in self.for_profile(profile).required:
                dataset = str(self.columns[column].dataset)
                if (row.overrides or row.ensemble) and dataset in (row.datasets or [dataset]):
                    yield name, column

    def paper(self, row: str, column: str) -> float | None:
        figures = self.rows[row].paper
        return figures[list(self.columns).index(column)] if figures else None


def load_table(name: str, folders: list[Path]) -> Table:
    files = yaml_files.group("table", folders)
    if name not in files:
        raise unknown("table", name, files)
    content = yaml_files.read(files[name])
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
        if column.imitates and column.imitates not in table.columns:
            raise unknown("column", column.imitates, table.columns)
    for name, row in table.rows.items():
        if row.paper and len(row.paper) != len(table.columns):
            raise ValueError(f"row {name} needs one paper figure, or null, for each column")
        for other in filter(None, (row.ensemble, table.versus)):
            if other not in table.rows:
                raise unknown("row", other, table.rows)
    for own in table.profiles.values():
        figures = [*own.at_least.values(), *own.short.values()]
        named = [*own.required, *(column for row in figures for column in row)]
        for kind, names, valid in (
            (
                "row",
                [*own.at_least, *own.short, *own.overrides, *own.seeds_for, *(own.rows or ())],
                table.rows,
            ),
            ("column", named, table.columns),
        ):
            for name in set(names) - set(valid):
                raise unknown(kind, name, valid)
