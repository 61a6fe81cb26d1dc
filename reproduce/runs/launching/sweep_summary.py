"""What a sweep found: each run's accuracy, and each setting's mean and spread over its seeds."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import replace

from reproduce.common.json_files import Json
from reproduce.config.overrides import key_of, value_of
from reproduce.readers.info import Record
from reproduce.runs.identity.settings import identity_hash
from reproduce.runs.planning import labels
from reproduce.runs.planning.job import Job


def record_of(job: Job) -> Record | None:
    """That of the weights in its folder, if it has any."""
    return job.own_record() or job.records.find(job.id)


def without_repeats(jobs: Sequence[Job]) -> list[Job]:
    """A score belongs to a run and a set of questions together, so each such pair is kept once."""
    kept: dict[tuple[str, ...], Job] = {}
    for job in jobs:
        kept.setdefault((job.id, *_sets(job)), job)
    return list(kept.values())


def _sets(job: Job) -> list[str]:
    return [prepared.digest for prepared in job.scored]


def by_run(jobs: Sequence[Job], failures: Mapping[str, str]) -> list[Json]:
    """Best on validation first. An accuracy beside a folder is that of the weights in it."""
    rows: list[Json] = []
    swept = _swept_keys(jobs)
    for job in jobs:
        label = labels.label(job.settings, job.overrides, swept=swept)
        if job.id in failures:
            rows.append({"run": label, "folder": f"failed: {failures[job.id]}"})
        else:
            folder = job.folder if job.own_record() else "(made elsewhere)"
            rows.append({"run": label, **_accuracies(job), "folder": folder})
    return sorted(rows, key=lambda row: -row.get("valid", -1))


def by_setting(jobs: Sequence[Job], failures: Mapping[str, str]) -> list[Json]:
    """Best on validation first. `sd` is the standard deviation, which one seed does not have."""
    groups: dict[tuple[str, ...], list[Job]] = {}
    for job in jobs:
        but_for_its_seed = identity_hash(replace(job.identity, seed=None))
        groups.setdefault((but_for_its_seed, *_sets(job)), []).append(job)
    swept = _swept_keys(jobs)
    rows = []
    for group in groups.values():
        finished = [_accuracies(job) for job in group if job.id not in failures]
        first = group[0]
        row: Json = {"setting": labels.label(first.settings, first.overrides, False, swept)}
        row |= {key: _given(first).get(key) for key in swept}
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
    return {one.split: sets[one.digest].accuracy for one in job.scored if one.digest in sets}


def _given(job: Job) -> dict[str, str]:
    return {key_of(override): value_of(override) for override in job.overrides}


def _swept_keys(jobs: Sequence[Job]) -> list[str]:
    given = [_given(job) for job in jobs]
    keys = dict.fromkeys(key for one in given for key in one if key != "seed")
    return [key for key in keys if len({one.get(key) for one in given}) > 1]
