"""Running tables: planning their runs, training those that are not done, and filling the cells."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from reproduce.common import files
from reproduce.common.errors import InputError, MissingData
from reproduce.common.progress import say
from reproduce.config.composer import Composer
from reproduce.config.overrides import from_mapping, key_of
from reproduce.config.yaml_files import group
from reproduce.runs import forecast, plan
from reproduce.runs.data import Data
from reproduce.runs.launch import launch
from reproduce.tables import accuracy, case, descriptive, render, timing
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
    """
    tables = Tables(
        name, [from_mapping(settings)], Composer(Path(config_dir) if config_dir else None)
    )
    if name == "all" or tables.dry_run:
        raise InputError("run_table runs one table. `all` and dry_run are for the command line.")
    ((_, result, _),) = tables.run()
    return result.cells


class Tables:
    """One table, or `all`, at each point of a sweep. They share their runs."""

    def __init__(self, name: str, sweep: Iterable[list[str]], composer: Composer) -> None:
        self._alone, self._sweep, self._composer = name != "all", _seeds_joined(sweep), composer
        names = [name] if self._alone else list(group("table", composer.folders))
        self._data = data = Data()
        self._experiments = [
            Experiment(n, point, composer, data) for point in self._sweep for n in names
        ]
        check_choices(self._experiments)
        self.dry_run = self._experiments[0].settings.dry_run
        data.fetch = not self.dry_run
        self._plans = [
            {} if one.table.kind in _WITHOUT_RUNS else accuracy.plan(one)
            for one in self._experiments
        ]
        self._wanted = [cell for planned in self._plans for cell in planned.values() if cell.wanted]
        self.jobs = plan.distinct(job for cell in self._wanted for job in cell.jobs)
        self.failures: dict[str, str] = {}  # by run

    def forecast(self) -> str:
        awaited = [one for cell in self._wanted for one in cell.awaited]
        return forecast.listing(self.jobs, plan.pending(self.jobs), awaited)

    def run(self) -> Iterator[tuple[list[str], Result, Result]]:
        """Each table once it is written: the overrides that mark its point of the sweep, the whole
        of it, and the part that `rows` and `datasets` ask for.
        """
        readers = [cell for cell in self._wanted if cell.trains]
        if readers and all(cell.missing for cell in readers):
            raise _no_data(cell.missing for cell in readers)
        for experiment in self._experiments:
            files.require_writable(experiment.records.folder.absolute())
        if self._alone and plan.pending(self.jobs):
            _show_statistics(self._experiments[0])
        self.failures = launch(plan.ready(self.jobs, self._data), self._composer, self._sweep[0])
        for experiment, planned in zip(self._experiments, self._plans, strict=True):
            result = self._filled(experiment, planned)
            if self._alone and not self.jobs and all(c.status == "missing" for c in result.cells):
                raise _no_data(cell.reason for cell in result.cells)
            swept = [
                o for o in experiment.overrides if any(o not in point for point in self._sweep)
            ]
            publish(result, experiment.settings, [o for o in swept if key_of(o) != "profile"])
            yield swept, result, _trimmed(result, experiment)

    def _filled(self, experiment: Experiment, planned: accuracy.Plan) -> Result:
        kind = experiment.table.kind
        if kind in _WITHOUT_RUNS:
            return _WITHOUT_RUNS[kind](experiment)
        result = accuracy.result(experiment, planned, self.failures)
        return case.with_example(experiment, planned, result) if kind == "case" else result


def _seeds_joined(sweep: Iterable[list[str]]) -> list[list[str]]:
    """`seed=1`, or `-m seed=1,2`, fills one table as `seeds=[1,2]` does."""
    seeds: dict[tuple[str, ...], list[str]] = {}
    for point in sweep:
        own = seeds.setdefault(tuple(o for o in point if key_of(o) != "seed"), [])
        own += [o.partition("=")[2] for o in point if key_of(o) == "seed"]
    return [[*rest, f"seeds=[{','.join(own)}]"] if own else [*rest] for rest, own in seeds.items()]


def _trimmed(result: Result, experiment: Experiment) -> Result:
    asked, columns = experiment.settings, experiment.table.columns
    if result.kind not in ("accuracy", "statistics", "costs"):
        return result
    rows = {k: v for k, v in result.rows.items() if k in (*(asked.rows or [k]), result.versus)}
    sets = {
        k: v
        for k, v in result.columns.items()
        if not asked.datasets or columns[k].dataset in asked.datasets
    }
    rows, sets = (
        rows or result.rows,
        sets or result.columns,
    )  # with `all`, they may be another table's
    cells = [cell for cell in result.cells if cell.row in rows and cell.column in sets]
    return replace(result, rows=rows, columns=sets, cells=cells)


def _no_data(reasons: Iterable[str | None]) -> MissingData:
    return MissingData("\n".join([*dict.fromkeys(map(str, reasons)), _DEMO]))


def _show_statistics(experiment: Experiment) -> None:
    """The data's counts beside the paper's, before any time is spent on it."""
    if (name := experiment.table.statistics) and experiment.profile != "smoke":
        shared: Sequence[str] = [o for o in experiment.overrides if key_of(o) != "rows"]
        counts = Experiment(name, list(shared), experiment.composer, experiment.data)
        say(render.terminal(descriptive.statistics(counts)))
