"""`train`: one run, or a sweep that ends with a summary ranked on validation."""

from argparse import Namespace
from collections.abc import Sequence
from functools import partial

from reproduce.cli import sweep_report
from reproduce.cli.overrides import asks_to_show, composing, show
from reproduce.common.json_files import Json
from reproduce.config.overrides import written
from reproduce.config.sweeps import sweep_of
from reproduce.datasets.formats.columns import mapped
from reproduce.runs.launching import sweep_summary
from reproduce.runs.launching.launch import launch
from reproduce.runs.launching.search import search
from reproduce.runs.planning import forecast, plan
from reproduce.runs.planning.data import Data
from reproduce.runs.planning.init_from import like_its_start
from reproduce.runs.planning.points import give_names, own_files, planned


def run(options: Namespace) -> int:
    composer, overrides = composing(options)
    complete = partial(_with_options, options)
    if asks_to_show(options):
        return show(options, composer, like_its_start(composer, complete(overrides)))
    sweep = sweep_of(composer, overrides, options.multirun)
    if sweep.searches:
        jobs, failures = search(composer, sweep.points[0], overrides, complete)
    else:
        points, data = [complete(point) for point in sweep.points], Data()
        jobs, awaited = planned(composer, points, data)
        runs = plan.distinct(jobs)
        if awaited or jobs[0].settings.dry_run:
            print(forecast.listing(runs, plan.pending(runs, need_weights=True), awaited))
            return 0
        give_names(jobs)
        failures = launch(plan.ready(runs, data, need_weights=True), composer, points[0])
    jobs = sweep_summary.without_repeats(jobs)
    sweep_report.print_runs(jobs, failures)
    if len(jobs) > 1:
        sweep_report.print_settings(jobs, failures)
    elif not failures:
        print(jobs[0].folder)
    return 1 if failures else 0


def _with_options(options: Namespace, given: Sequence[str]) -> list[str]:
    """The overrides that the ordinary options stand for, and then those that were given."""
    files = {"train": options.train, "valid": options.valid, "test": options.test}
    paths = {name: path for name, path in files.items() if path}
    overrides = own_files(paths, given, _how_to_read(options))
    if options.init_from:
        overrides.append(written("init_from", options.init_from))
    if options.segmenter:
        overrides.append(written("dataset.segmenter", options.segmenter))
    return [*overrides, *given]


def _how_to_read(options: Namespace) -> Json:
    how = {
        "encoding": options.encoding,
        "format": options.format,
        "columns": mapped(options.column),
        "first_index": options.first_index,
    }
    return {key: value for key, value in how.items() if value not in (None, {}, "utf-8")}
