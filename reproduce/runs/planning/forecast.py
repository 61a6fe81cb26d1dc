"""What a command will download and train, with the time and memory that it should take."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tabulate import tabulate

from reproduce.common.progress import clock
from reproduce.config.schema import Place, Settings
from reproduce.datasets import download
from reproduce.runs.planning import costs, plan
from reproduce.runs.planning.costs import Cost, Work
from reproduce.runs.planning.job import Job
from reproduce.runs.planning.labels import label
from reproduce.training.trainer import trainer_for

_READ_IN_TRAINING = ("train", "valid")


@dataclass(frozen=True)
class Awaited:
    """A run that cannot be planned yet: its data, or the run that it starts from, is not there."""

    settings: Settings
    overrides: Sequence[str]
    split: str  # that it is to be scored on
    reason: str | None  # why data is missing


def listing(jobs: Sequence[Job], pending: Sequence[Job], awaited: Sequence[Awaited]) -> str:
    """What `dry_run=true` prints."""
    waiting = {_key(one.settings): one for one in awaited}
    for job in jobs:
        waiting.pop(_key(job.settings), None)
    to_do = {job.id: job.settings for job in pending}
    to_do |= {key: one.settings for key, one in waiting.items()}
    works = {job.id: Work.of(job) for job in pending if job.trainer.learns and not job.is_trained}
    for key, one in waiting.items():
        if trainer_for(one.settings).learns:
            works[key] = Work.expected(one.settings)
    cost_of = dict(zip(works, costs.forecast(list(works.values())), strict=True))

    rows = []
    for job in jobs:
        state = _to_do(cost_of.get(job.id)) if job.id in to_do else ["done", "", ""]
        if job.has_only_a_record:
            state[0] += " (record, no weights)"
        rows.append([job.id, *state, "", job.label])
    for key, one in waiting.items():
        needs = " + ".join(_downloads([one]))
        rows.append(["", *_to_do(cost_of.get(key)), needs, label(one.settings, one.overrides)])

    reasons = dict.fromkeys(one.reason for one in awaited if one.reason)
    lines = [f"missing data: {reason}" for reason in reasons]
    lacking = plan.not_installed(to_do.values())
    lines += [f"not installed: {cure}" for cure in lacking if cure not in reasons]
    if set_aside := plan.set_aside(pending):
        lines.append(set_aside)
    if rows:
        header = ["run", "state", "time", "memory", "download", "reader"]
        lines.append(tabulate(rows, header, disable_numparse=True))
    if downloads := _downloads(awaited):
        lines.append(f"To download: {', '.join(downloads)}.")
    counts = f"Runs: {len(jobs) - len(pending)} done, {len(to_do)} to do"
    lines.append(f"{counts}{_in_all(list(cost_of.values()))}.{plan.without_weights(jobs)}")
    return "\n".join(lines)


def _to_do(cost: Cost | None) -> list[str]:
    if not cost:
        return ["to do", "", ""]
    return ["to do", clock(cost.seconds), f"{cost.peak_bytes / 1e9:.1f} GB"]


def _in_all(each: Sequence[Cost | None]) -> str:
    timed = [cost for cost in each if cost]
    if not timed:
        return ""
    seconds = sum(cost.seconds for cost in timed)
    total = f"; roughly {clock(seconds)}, one after another on this {timed[0].device}"
    if untimed := len(each) - len(timed):
        total += f", without {untimed} not yet timed. Repeat the command to time more"
    return total


def _key(settings: Settings) -> str:
    """Stands for a run's identity, with the names of its data in place of their contents."""
    trainer = trainer_for(settings)
    if not trainer.learns:
        return repr(trainer.identifying_settings())
    splits = [settings.dataset.splits.get(name) for name in _READ_IN_TRAINING]
    vectors = settings.model.embedding.vectors
    return repr(
        (trainer.identifying_settings(), splits, vectors, settings.seed, settings.init_from)
    )


def _downloads(awaited: Iterable[Awaited]) -> list[str]:
    without_data = [one for one in awaited if one.reason]
    return list(dict.fromkeys(text for one in without_data for text in _absent_sources(one)))


def _absent_sources(one: Awaited) -> Iterator[str]:
    settings, learns = one.settings, trainer_for(one.settings).learns
    splits, vectors = settings.dataset.splits, settings.model.embedding.vectors
    names = [*_READ_IN_TRAINING, one.split] if learns else [one.split]
    places: list[Place] = [splits[name] for name in names if name in splits]
    if learns and not vectors.spacy:
        places.append(vectors)
    for place in places:
        source = None if place.path else settings.sources.get(str(place.source))
        if source and source.urls and not download.present(source, Path(settings.data_dir)):
            size = f"{source.megabytes:g} MB" if source.megabytes else "size unknown"
            yield f"{place.source} ({size})"
