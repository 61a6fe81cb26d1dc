"""Running tables: planning their runs, training those that are not done, and filling the cells."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from reproduce.common.errors import InputError, MissingData
from reproduce.common.progress import say
from reproduce.common.writing import require_writable
from reproduce.config.composer import Composer
from reproduce.config.overrides import from_mapping, key_of, value_of
from reproduce.runs.launching.launch import launch
from reproduce.runs.planning import forecast, plan
from reproduce.runs.planning.data import Data
from reproduce.runs.planning.ignored_settings import refuse_ignored
from reproduce.runs.planning.job import Job
from reproduce.tables import accuracy, case, descriptive, planning, render, timing
from reproduce.tables.experiment import Experiment, check_choices
from reproduce.tables.result import Cell, Result
from reproduce.tables.table_files import publish

_WITHOUT_RUNS = {
    "statistics": descriptive.statistics,
    "settings": descriptive.settings,
    "time": timing.result,
}
_DEMO = "`python -m reproduce table5 profile=demo` needs no download, only its extra."


def run_table(
    name: str,
    settings: Mapping[str, Any] | None = None,
    config_dir: str | PathLike[str] | None = None,
) -> list[Cell]:
    """Run a table as its command does, write its files, and return its cells.

    A run that fails stops no other: its cells have the status `failed`, and a reason.

    Args:
        name: Such as "table5".
        settings: Any overrides, such as `{"profile": "demo"}`.
        config_dir: A folder of your own tables, models and datasets.

    Examples:
        >>> cells = run_table("table5", {"profile": "smoke", "rows": ["frequency"]})
        >>> {cell.row for cell in cells if cell.status == "measured"}
        {'frequency'}
    """
    composer = Composer(Path(config_dir) if config_dir else None)
    tables = Tables(name, [from_mapping(settings)], composer)
    if name == "all" or tables.dry_run:
        raise InputError("run_table runs one table. `all` and dry_run are for the command line.")
    (filled,) = tables.run()
    return filled.whole.cells


@dataclass(frozen=True)
class Filled:
    """A table that has been written."""

    point: list[str]  # the overrides that mark its point of the sweep
    whole: Result
    asked_for: Result  # the part that `rows` and `datasets` name


class Tables:
    """One table, or `all`, at each point of a sweep. They share their runs."""

    def __init__(self, name: str, points: Iterable[list[str]], composer: Composer) -> None:
        self._is_one_table = name != "all"
        self._points, self._composer, self._data = _seeds_joined(points), composer, Data()
        names = [name] if self._is_one_table else composer.options("table")
        self._experiments = [
            Experiment(table, point, composer, self._data)
            for point in self._points
            for table in names
        ]
        check_choices(self._experiments)
        self._with_runs = [one for one in self._experiments if one.table.kind not in _WITHOUT_RUNS]
        every_run = [run for one in self._with_runs for run in planning.cells_to_run(one).values()]
        refuse_ignored([given for point in self._points for given in point], every_run, composer)
        self.dry_run = self._experiments[0].settings.dry_run
        self._data.sources.fetch = not self.dry_run
        self.failures: dict[str, str] = {}  # by run
        self._plan(starts_are_trained=False)

    def _plan(self, starts_are_trained: bool) -> None:
        self._plans = {id(one): planning.plan(one, starts_are_trained) for one in self._with_runs}
        cells = (cell for planned in self._plans.values() for cell in planned.values())
        self._wanted = [cell for cell in cells if cell.wanted]
        self.jobs = plan.distinct(job for cell in self._wanted for job in cell.jobs)

    def _starts(self, pending: list[Job]) -> list[Job]:
        """The runs whose weights others need, besides those that are to be trained anyway."""
        starts = plan.distinct(job for cell in self._wanted for job in cell.starts)
        coming = {job.id for job in pending}
        return [job for job in starts if not job.is_trained and job.id not in coming]

    def forecast(self) -> str:
        awaited = [one for cell in self._wanted for one in cell.awaited]
        pending = plan.pending(self.jobs)
        starts = self._starts(pending)
        others = [job for job in self.jobs if job.id not in {start.id for start in starts}]
        return forecast.listing([*others, *starts], [*pending, *starts], awaited)

    def run(self) -> Iterator[Filled]:
        readers = [cell for cell in self._wanted if cell.trains]
        if readers and all(cell.missing for cell in readers):
            raise _no_data(cell.missing for cell in readers)
        for experiment in self._experiments:
            require_writable(experiment.records.folder.absolute())
        if pending := plan.pending(self.jobs):
            self._say_what_is_lacking(pending)
            if self._is_one_table:
                _show_statistics(self._experiments[0])
        self._train()
        for experiment in self._experiments:
            result = self._filled(experiment)
            is_empty = all(cell.status == "missing" for cell in result.cells)
            if self._is_one_table and not self.jobs and is_empty:
                raise _no_data(cell.reason for cell in result.cells)
            point = [o for o in experiment.overrides if any(o not in p for p in self._points)]
            publish(result, experiment.settings, [o for o in point if key_of(o) != "profile"])
            yield Filled(point, result, _trimmed(result, experiment))

    def _say_what_is_lacking(self, pending: list[Job]) -> None:
        """A missing package stops the command. Missing data only leaves its cells empty."""
        awaited = [one for cell in self._wanted for one in cell.awaited if one.reason]
        for_a_package = [one for one in awaited if one.reason in plan.not_installed([one.settings])]
        plan.require_installed(
            [job.settings for job in pending] + [a.settings for a in for_a_package]
        )
        for reason in dict.fromkeys(one.reason for one in awaited):
            say(f"Some cells will stay empty: {reason}")

    def _train(self) -> None:
        """A row that starts from another's weights is planned, and trained, once those exist."""
        first = plan.ready(self.jobs, self._data)
        first += plan.ready(self._starts(first), self._data, need_weights=True)
        self.failures = launch(first, self._composer, self._points[0])
        if any(cell.starts for cell in self._wanted):
            planned = {job.id for job in self.jobs}
            self._plan(starts_are_trained=True)
            second = plan.ready([job for job in self.jobs if job.id not in planned], self._data)
            self.failures |= launch(second, self._composer, self._points[0])

    def _filled(self, experiment: Experiment) -> Result:
        kind = experiment.table.kind
        if kind in _WITHOUT_RUNS:
            return _WITHOUT_RUNS[kind](experiment)
        planned = self._plans[id(experiment)]
        result = accuracy.result(experiment, planned, self.failures)
        return case.with_example(experiment, planned, result) if kind == "case" else result


def _seeds_joined(points: Iterable[list[str]]) -> list[list[str]]:
    """`seed=1`, or `-m seed=1,2`, fills one table as `seeds=[1,2]` does."""
    seeds: dict[tuple[str, ...], list[str]] = {}
    for point in points:
        others = tuple(override for override in point if key_of(override) != "seed")
        values = [value_of(override) for override in point if key_of(override) == "seed"]
        seeds.setdefault(others, []).extend(values)
    return [
        [*others, f"seeds=[{','.join(values)}]"] if values else list(others)
        for others, values in seeds.items()
    ]


def _trimmed(result: Result, experiment: Experiment) -> Result:
    """With `all`, the rows or datasets asked for may be another table's. Then all is kept."""
    if result.kind not in ("accuracy", "statistics", "costs"):
        return result
    asked = experiment.settings
    rows, columns = result.rows, result.columns
    if asked.rows:
        rows = {row: rows[row] for row in rows if row in (*asked.rows, result.versus)} or rows
    if asked.datasets:
        kept = [name for name in columns if experiment.columns[name].dataset in asked.datasets]
        columns = {name: columns[name] for name in kept} or columns
    cells = [cell for cell in result.cells if cell.row in rows and cell.column in columns]
    return replace(result, rows=rows, columns=columns, cells=cells)


def _no_data(reasons: Iterable[str | None]) -> MissingData:
    return MissingData("\n".join([*dict.fromkeys(map(str, reasons)), _DEMO]))


def _show_statistics(experiment: Experiment) -> None:
    """The data's counts beside the paper's, before any time is spent on it."""
    name = experiment.table.statistics
    if name and experiment.profile != "smoke":
        shared = [override for override in experiment.overrides if key_of(override) != "rows"]
        counts = Experiment(name, shared, experiment.composer, experiment.data)
        say(render.terminal(descriptive.statistics(counts)))
