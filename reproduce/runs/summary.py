"""What a sweep found: each run's accuracy, and each setting's mean and spread over its seeds."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace

from reproduce.common.json_files import Json
from reproduce.config.overrides import key_of
from reproduce.readers.info import Record
from reproduce.runs import commands
from reproduce.runs.execute import own_record
from reproduce.runs.identity import canonical_hash
from reproduce.runs.job import Job


def record_of(job: Job) -> Record | None:
    """That of the weights in its folder, if it has any."""
    return own_record(job) or job.records.find(job.id)


def by_run(jobs: Sequence[Job], failures: Mapping[str, str]) -> list[Json]:
    """Best on validation first. An accuracy beside a folder is that of the weights in it."""
    rows: list[Json] = []
    for job in jobs:
        if job.id in failures:
            rows.append({"run": job.label, "folder": f"failed: {failures[job.id]}"})
        else:
            folder = job.folder if own_record(job) else "(made elsewhere)"
            rows.append({"run": job.label, **_accuracies(job), "folder": folder})
    return sorted(rows, key=lambda row: -row.get("valid", -1))


def by_setting(jobs: Sequence[Job], failures: Mapping[str, str]) -> list[Json]:
    """Best on validation first. `sd` is the standard deviation, which one seed does not have."""
    groups: dict[str, list[Job]] = {}
    for job in jobs:
        groups.setdefault(canonical_hash(replace(job.identity, seed=None)), []).append(job)
    swept = _swept_keys(jobs)
    rows = []
    for group in groups.values():
        finished = [_accuracies(job) for job in group if job.id not in failures]
        row: Json = {"setting": commands.label(group[0].settings, group[0].overrides, seed=False)}
        row |= {key: _given(group[0]).get(key) for key in swept}
        row |= {"seeds": len(finished), "failed": len(group) - len(finished)}
        for split in dict.fromkeys(split for one in finished for split in one):
            values = [one[split] for one in finished if split in one]
            row[f"{split}_mean"] = round(statistics.fmean(values), 3)
            row[f"{split}_sd"] = round(statistics.stdev(values), 3) if values[1:] else None
        rows.append(row)
    return sorted(rows, key=lambda row: -row.get("valid_mean", -1))


def _accuracies(job: Job) -> dict[str, float]:
    record = record_of(job)
    sets = record.sets if record else {}
    scored = job.scored.items()
    return {name: sets[one.digest].accuracy for name, one in scored if one.digest in sets}


def _given(job: Job) -> dict[str, str]:
    return {key_of(override): override.partition("=")[2] for override in job.overrides}


def _swept_keys(jobs: Sequence[Job]) -> list[str]:
    given = [_given(job) for job in jobs]
    keys = dict.fromkeys(key for one in given for key in one if key != "seed")
    return [key for key in keys if len({one.get(key) for one in given}) > 1]
