"""What a command will download and train, with the time and memory that it should take."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tabulate import tabulate

from reproduce.common.progress import clock
from reproduce.config.schema import DataSize, Place, Settings
from reproduce.datasets import download
from reproduce.runs.commands import label
from reproduce.runs.job import Job
from reproduce.training.trainer import Cost, trainer_for

_READ_IN_TRAINING = ("train", "valid")


@dataclass(frozen=True)
class Awaited:
    """A run that cannot be planned yet: its data, or the run that it starts from, is not there."""

    settings: Settings
    overrides: Sequence[str]
    split: str  # that it is to be scored on
    reason: str | None  # why data is missing


def summary(jobs: Sequence[Job], pending: Sequence[Job], awaited: Sequence[Awaited] = ()) -> str:
    costs = [*map(_cost, pending), *map(_expected_cost, awaited)]
    seconds = sum(cost.seconds for cost in costs)
    time = f"; roughly {clock(seconds)}, one after another on this CPU" if seconds >= 10 else ""
    return f"Runs: {len(jobs) - len(pending)} done, {len(pending) + len(awaited)} to do{time}."


def listing(jobs: Sequence[Job], pending: Sequence[Job], awaited: Sequence[Awaited]) -> str:
    """What `dry_run=true` prints."""
    waiting = {_key(one.settings): one for one in awaited}
    for job in jobs:
        waiting.pop(_key(job.settings), None)
    rows = []
    for job in jobs:
        state = _to_do(_cost(job)) if job in pending else ["done", "", ""]
        rows.append([job.id, *state, "", job.label])
    for one in waiting.values():
        needs = " + ".join(_downloads([one]))
        rows.append(["", *_to_do(_expected_cost(one)), needs, label(one.settings, one.overrides)])

    reasons = dict.fromkeys(one.reason for one in awaited if one.reason)
    lines = [f"missing data: {reason}" for reason in reasons]
    if rows:
        header = ["run", "state", "time", "memory", "download", "reader"]
        lines.append(tabulate(rows, header, disable_numparse=True))
    if downloads := _downloads(awaited):
        lines.append(f"To download: {', '.join(downloads)}.")
    lines.append(summary(jobs, pending, list(waiting.values())))
    return "\n".join(lines)


def _to_do(cost: Cost) -> list[str]:
    memory = f"{cost.peak_bytes / 1e9:.1f} GB" if cost.peak_bytes else ""
    return ["to do", clock(cost.seconds), memory]


def _cost(job: Job) -> Cost:
    size = DataSize()
    if "train" in job.inputs:
        store = job.inputs["train"].open()
        lengths = store.rows["document"] + store.rows["query"]
        size = DataSize(len(store), round(lengths.mean()), int(lengths.max()), len(store.words))
    cost = job.trainer.cost(size)
    if job.is_trained:
        return replace(cost, seconds=0.0)
    if job.shorter and job.shorter.is_trained:
        return replace(cost, seconds=cost.seconds - job.shorter.trainer.cost(size).seconds)
    return cost


def _expected_cost(one: Awaited) -> Cost:
    """Before the data is there, from its published statistics."""
    split = one.settings.dataset.splits["train"]
    size = replace(split.expected, questions=split.questions or split.expected.questions)
    return trainer_for(one.settings).cost(size)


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
