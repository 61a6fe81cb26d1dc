"""What a command will download and train, with the time and memory that it should take."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tabulate import tabulate

from reproduce.common.progress import clock
from reproduce.config.schema import Extent, Settings
from reproduce.datasets import download
from reproduce.readers.interface import kind_of
from reproduce.runs.commands import label
from reproduce.runs.job import Job

_PARTS = ("train", "valid")


@dataclass(frozen=True)
class Awaited:
    """A run, or a set to score it on, whose data is not there."""

    settings: Settings
    overrides: Sequence[str]
    split: str
    reason: str


def summary(jobs: Sequence[Job], pending: Sequence[Job], awaited: Sequence[Awaited] = ()) -> str:
    total = sum(seconds for seconds, _ in (*map(_cost, pending), *map(_expected_cost, awaited)))
    cost = f"; roughly {clock(total)}, one after another on this CPU" if total >= 10 else ""
    return f"Runs: {len(jobs) - len(pending)} done, {len(pending) + len(awaited)} to do{cost}."


def listing(jobs: Sequence[Job], pending: Sequence[Job], awaited: Sequence[Awaited]) -> str:
    """What `dry_run=true` prints."""
    waiting = {_key(one.settings): one for one in awaited}
    for job in jobs:
        waiting.pop(_key(job.settings), None)
    rows = []
    for job in jobs:
        state = _to_do(*_cost(job)) if job in pending else ["done", "", ""]
        rows.append([job.id, *state, "", job.label])
    for one in waiting.values():
        needs = " + ".join(_downloads([one]))
        rows.append(["", *_to_do(*_expected_cost(one)), needs, label(one.settings, one.overrides)])
    header = ["run", "state", "time", "memory", "download", "reader"]
    lines = [f"missing data: {reason}" for reason in dict.fromkeys(one.reason for one in awaited)]
    lines += [tabulate(rows, header, disable_numparse=True)] if rows else []
    lines += [f"To download: {', '.join(found)}."] if (found := _downloads(awaited)) else []
    return "\n".join([*lines, summary(jobs, pending, list(waiting.values()))])


def _to_do(seconds: float, memory: float) -> list[str]:
    return ["to do", clock(seconds), f"{memory / 1e9:.1f} GB" if memory else ""]


def _cost(job: Job) -> tuple[float, float]:
    data = Extent()
    if "train" in job.inputs:
        store = job.inputs["train"].open()
        lengths = store.rows["document"] + store.rows["query"]
        data = Extent(len(store), round(lengths.mean()), int(lengths.max()), len(store.words))
    seconds, memory = job.kind.cost(job.settings, data)
    if job.is_trained:
        return 0.0, memory
    if job.shorter and job.shorter.is_trained:
        seconds -= job.kind.cost(job.shorter.settings, data)[0]
    return seconds, memory


def _expected_cost(one: Awaited) -> tuple[float, float]:
    """Before the data is there, from its published statistics."""
    split = one.settings.dataset.splits["train"]
    data = replace(split.expected, questions=split.questions or split.expected.questions)
    return kind_of(one.settings).cost(one.settings, data)


def _key(settings: Settings) -> str:
    """Stands for a run's identity, with the names of its data in place of their contents."""
    kind = kind_of(settings)
    if not kind.learns:
        return repr(kind.deciding(settings))
    read = [settings.dataset.splits.get(name) for name in _PARTS]
    return repr((kind.deciding(settings), read, settings.model.embedding.vectors, settings.seed))


def _downloads(awaited: Iterable[Awaited]) -> list[str]:
    return list(dict.fromkeys(text for one in awaited for text in _absent_sources(one)))


def _absent_sources(one: Awaited) -> Iterator[str]:
    settings, trains = one.settings, kind_of(one.settings).learns
    splits, vectors = settings.dataset.splits, settings.model.embedding.vectors
    places = [splits[name] for name in (*(_PARTS * trains), one.split) if name in splits]
    for place in [*places, *([vectors] if trains and not vectors.spacy else [])]:
        source = None if place.path else settings.sources.get(str(place.source))
        if source and source.urls and not download.present(source, Path(settings.data_dir)):
            size = f"{source.megabytes:g} MB" if source.megabytes else "size unknown"
            yield f"{place.source} ({size})"
