"""Validation and test questions that the training questions give away."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from reproduce.common import writing
from reproduce.common.digests import hashed, source_digests
from reproduce.common.errors import InputError
from reproduce.common.progress import say
from reproduce.config.schema import Split
from reproduce.datasets.overlap import overlap
from reproduce.datasets.question import Question
from reproduce.datasets.token_store import Store, in_memory
from reproduce.runs.stored.folder import seen_by
from reproduce.runs.stored.prepared import Prepared

MOST_REPEATED = 0.05  # share of a user's validation or test questions


def repeated(cache: Path, asked: Prepared, train: Prepared, start: Path | None) -> int:
    """How many of the questions are given away by the training text, or by that of `start`, the
    run of `init_from`. What the training text gives away is kept in `cache`.
    """
    search = hashed(source_digests("datasets/overlap.py", "datasets/text"))
    path = cache / "repeated" / f"{asked.digest}-{train.digest}-{search}.json"
    if not path.exists():
        given_away, _ = overlap(asked.open(), train.open())
        writing.write_text(path, json.dumps(np.flatnonzero(given_away).tolist()))
    indices = set(json.loads(path.read_bytes()))
    if start:
        earlier = seen_by(start, asked.open())
        indices.update(np.flatnonzero(earlier.found).tolist())
        if not earlier.is_complete:
            say(f"{start} lacks hashes of some of its training text, so a leak may go unnoticed.")
    return len(indices)


def judge(count: int, total: int, split: Split, name: str) -> None:
    """A published split cannot be mended, so it is only reported."""
    found = (
        f"{count:,} of {total:,} questions of {name} stand in the training text, answers and all"
    )
    if split.path and count > MOST_REPEATED * total:
        raise InputError(
            f"{found}. Over {MOST_REPEATED:.0%} would make its score meaningless. Take its "
            "questions from other documents, or leave out --valid to have a part held out."
        )
    if count:
        say(f"{found}.")


def part_of(store: Store, part: Sequence[float], name: str) -> Iterator[Question]:
    """The questions between two shares of the file, less those that give a later one away."""
    start, end = (int(share * len(store)) for share in part)
    kept = np.arange(start, end)
    if start < end < len(store):
        later = in_memory(map(store.question, range(end, len(store))))
        _, telling = overlap(later, store)
        kept = kept[~telling[kept]]
        if left_out := end - start - len(kept):
            say(f"{name}: left out {left_out:,} training questions that show a held-out answer")
    return map(store.question, kept.tolist())
