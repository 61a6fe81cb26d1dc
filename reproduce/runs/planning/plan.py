"""Which runs are done already, and which are left to do."""

from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any

from reproduce.common.errors import InputError, MissingData
from reproduce.common.progress import say
from reproduce.common.writing import require_writable
from reproduce.config.schema import Settings
from reproduce.runs.identity.our_code import WHOLE
from reproduce.runs.planning.data import Data
from reproduce.runs.planning.job import Job
from reproduce.runs.stored.migration import UNKNOWN_CODE
from reproduce.training.trainer import trainer_for


def distinct(jobs: Iterable[Job]) -> list[Job]:
    """One job for each run, scored on every set that anyone asked of it."""
    merged: dict[str, Job] = {}
    for job in jobs:
        first = merged.get(job.id, job)
        known = {prepared.digest for prepared in first.scored}
        scored = [*first.scored, *(one for one in job.scored if one.digest not in known)]
        for_ensemble = first.for_ensemble or job.for_ensemble
        merged[job.id] = _same_run(first, scored=scored, for_ensemble=for_ensemble)
    return list(merged.values())


def _same_run(job: Job, **changes: Any) -> Job:
    """A copy that keeps the name, whatever has been stored or edited since it was found."""
    changed = copy(job)
    vars(changed).update(changes)
    return changed


def is_done(job: Job, need_weights: bool = False) -> bool:
    """A record is enough for a table, wherever the run was made."""
    if job.settings.force or job.lacks_scores:
        return False
    if not need_weights:
        return True
    own = job.own_record()
    return own is not None and all(one.digest in own.sets for one in job.scored)


def pending(jobs: Sequence[Job], need_weights: bool = False) -> list[Job]:
    return [job for job in jobs if not is_done(job, need_weights)]


def ready(jobs: Sequence[Job], data: Data, need_weights: bool = False) -> list[Job]:
    """The runs that are not done. Whatever would lose their work later is refused now."""
    left = [_with_recorded_sets(job, data) for job in pending(jobs, need_weights)]
    for folder in {one for job in left for one in (job.folder.parent, *job.records.folders)}:
        require_writable(folder)
    require_installed(job.settings for job in left)
    if line := set_aside(left):
        say(line)
    if jobs:
        say(f"Runs: {len(jobs) - len(left)} done, {len(left)} to do.{without_weights(jobs)}")
    return left


def without_weights(jobs: Sequence[Job]) -> str:
    """A sentence to follow the count of runs, or nothing."""
    count = sum(job.has_only_a_record for job in jobs)
    if not count:
        return ""
    return f" {count} {'has a record' if count == 1 else 'have records'}, but no weights here."


def set_aside(jobs: Sequence[Job]) -> str | None:
    """A line on the stored runs that would have served, had their code been today's."""
    names: set[str] = set()
    causes: set[str] = set()
    for job in jobs:
        if job.is_trained or job.records.find(job.id):
            continue
        identity = job.identity
        for stored in job.of_other_code():
            names.add(stored.name)
            if stored.code == UNKNOWN_CODE:
                causes.add("the code of an earlier release")
            else:
                differing = {file for file, _ in stored.code.items() ^ identity.code.items()}
                causes |= differing - {WHOLE} or {"the code of another release"}
    if not names:
        return None
    runs = "1 stored run" if len(names) == 1 else f"{len(names)} stored runs"
    return f"Setting aside {runs} of other code. What differs: {', '.join(sorted(causes))}."


def not_installed(runs: Iterable[Settings]) -> list[str]:
    """Each package that the runs need and lack, with its cure."""
    return list(dict.fromkeys(str(one) for run in runs for one in trainer_for(run).lacking()))


def require_installed(runs: Iterable[Settings]) -> None:
    if lacking := not_installed(runs):
        listed = "".join(f"\n  {cure}" for cure in lacking)
        raise MissingData(f"Nothing was trained, because these are not installed:{listed}")


def _with_recorded_sets(job: Job, data: Data) -> Job:
    """A run that will replace a record is scored on all that the record has."""
    old, settings = job.records.find(job.id), job.settings
    if not old or not job.trainer.learns:
        return job
    own = job.own_record()
    has_its_weights = own is not None and own.weights == old.weights
    if (has_its_weights or not job.lacks_scores) and not settings.force:
        return job  # the record stays, and at most gains sets
    scored = list(job.scored)
    for digest in old.sets.keys() - {prepared.digest for prepared in scored}:
        split = old.sets[digest].split
        if found := data.again(settings, split, digest):
            scored.append(found)
        elif not settings.overwrite:
            raise InputError(
                f"Training {job.label} again would replace {job.records.path(job.id)}, whose "
                f"{split} questions are not here to score. Get them, or use another results_dir, "
                "or add overwrite=true to lose those scores."
            )
    return _same_run(job, scored=scored)
