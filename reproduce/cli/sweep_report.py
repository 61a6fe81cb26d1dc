"""How a sweep ends: its runs, each setting over its seeds, a CSV of that, and learning curves."""

import hashlib
from collections.abc import Mapping, Sequence

from tabulate import tabulate

from reproduce.common.json_files import Json
from reproduce.common.progress import say
from reproduce.common.writing import write_text
from reproduce.runs.launching import sweep_summary
from reproduce.runs.planning.job import Job
from reproduce.tables.render import as_csv


def print_runs(jobs: Sequence[Job], failures: Mapping[str, str]) -> None:
    print(tabulate(sweep_summary.by_run(jobs, failures), headers="keys", floatfmt=".2f"))


def print_settings(jobs: Sequence[Job], failures: Mapping[str, str]) -> None:
    from reproduce.tables.plots import curves

    rows = sweep_summary.by_setting(jobs, failures)
    print("\nMean ± standard deviation over seeds:")
    print(tabulate(map(_shown, rows), headers="keys", disable_numparse=True))

    runs_dir = jobs[0].folder.parent
    name = hashlib.sha256(" ".join(job.id for job in jobs).encode()).hexdigest()[:12]
    table, picture = runs_dir / "summaries" / f"{name}.csv", runs_dir / "curves" / f"{name}.png"
    write_text(table, as_csv(list(dict.fromkeys(key for row in rows for key in row)), rows))
    say(f"Summary: {table}")
    records = [(job.label, sweep_summary.record_of(job)) for job in jobs]
    if curves([(label, record) for label, record in records if record], picture):
        say(f"Learning curves: {picture}")


def _shown(row: Json) -> Json:
    shown = {"setting": row["setting"], "seeds": row["seeds"]}
    for split in (key.removesuffix("_mean") for key in row if key.endswith("_mean")):
        mean, deviation = row[f"{split}_mean"], row[f"{split}_sd"]
        shown[split] = f"{mean:.2f}" if deviation is None else f"{mean:.2f} ± {deviation:.2f}"
    return shown
