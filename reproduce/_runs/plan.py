"""Which runs are done already, what the rest will cost, and running them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from reproduce._runs import estimate
from reproduce._runs.folder import ABOUT
from reproduce._runs.job import Job
from reproduce._runs.launch import launch
from reproduce._runs.records import Records
from reproduce._settings import Composer
from reproduce.datasets._progress import clock, say


def distinct(jobs: Iterable[Job]) -> list[Job]:
    """One job for each run, scored on every set that anyone asked of it."""
    merged: dict[str, Job] = {}
    for job in jobs:
        first = merged.get(job.id, job)
        # Two datasets may share their training data, and name different sets alike.
        known = {prepared.digest for prepared in first.scored.values()}
        more = {
            f"{job.settings.dataset.name}_{name}" if name in first.scored else name: prepared
            for name, prepared in job.scored.items()
            if prepared.digest not in known
        }
        merged[job.id] = replace(first, scored=first.scored | more)
    return list(merged.values())


def is_done(job: Job, need_weights: bool = False) -> bool:
    """A record is enough for a table, wherever the run was made."""
    if job.settings.force or (need_weights and not (job.folder / ABOUT).exists()):
        return False
    scored = Records(job.results).scored(job.id)
    return all(prepared.digest in scored for prepared in job.scored.values())


def _forecast(jobs: Sequence[Job], pending: Sequence[Job]) -> str:
    total = sum(map(_seconds, pending))
    cost = f"; roughly {clock(total)}, one after another on this CPU" if total >= 10 else ""
    return f"Runs: {len(jobs) - len(pending)} done, {len(pending)} to do{cost}."


def _seconds(job: Job) -> float:
    trained = (job.folder / ABOUT).exists() and not job.settings.force
    return 0.0 if trained else estimate.seconds(job)


def describe(jobs: Sequence[Job], need_weights: bool = False) -> str:
    """What `dry_run=true` prints."""
    pending = [job for job in jobs if not is_done(job, need_weights)]
    lines = [
        f"{job.id}  {f'to do, {clock(_seconds(job))}' if job in pending else 'done':<24}{job.label}"
        for job in jobs
    ]
    return "\n".join([*lines, _forecast(jobs, pending)])


def complete(
    jobs: Sequence[Job], composer: Composer, overrides: Sequence[str], need_weights: bool = False
) -> dict[str, str]:
    """Run what is not done. Returns the reason for each run that failed."""
    pending = [job for job in jobs if not is_done(job, need_weights)]
    if jobs:
        say(_forecast(jobs, pending))
    return launch(pending, composer, overrides)
