"""`table5` and its kin, `all`, and a user's own tables."""

from argparse import Namespace

from reproduce.cli import sweep_report
from reproduce.cli.overrides import asks_to_show, composing, show
from reproduce.common.errors import InputError
from reproduce.common.progress import say
from reproduce.config.sweeps import sweep_of
from reproduce.tables import render
from reproduce.tables.run import Tables


def run(options: Namespace) -> int:
    composer, overrides = composing(options)
    if asks_to_show(options):
        say("A table's rows set their own model and dataset. This is what its runs start from.")
        return show(options, composer, overrides)
    sweep = sweep_of(composer, overrides, options.multirun)
    if sweep.searches:
        raise InputError("A table has no single objective. Search with `train`.")
    tables = Tables(options.command, sweep.points, composer)
    if tables.dry_run:
        print(tables.forecast())
        return 0
    for filled in tables.run():
        print(*filled.point, render.terminal(filled.asked_for), sep="\n")
    if sweep.multirun and tables.jobs:
        sweep_report.print_runs(tables.jobs, tables.failures)
        sweep_report.print_settings(tables.jobs, tables.failures)
    return 1 if tables.failures else 0
