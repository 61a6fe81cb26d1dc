"""Passages to `train`, `valid` and `test`, so that no text stands on both sides."""

import pickle
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import IO

import numpy as np

from reproduce.build.pieces import Passage
from reproduce.common import writing
from reproduce.common.progress import track
from reproduce.datasets.text.shared import are_in
from reproduce.datasets.token_store import Ints

SPLITS = ("train", "valid", "test")
_ALIKE = 0.3  # documents go together if this share of the shorter one's phrases is in the other
_TOLD = 0.5  # a held-out passage is dropped if training has this share of its phrases


@dataclass
class Counts:
    documents: Counter[str]
    questions: Counter[str]
    duplicates: int = 0


def write(passages: Iterable[Passage], paths: Mapping[str, Path], share: float) -> Counts:
    """No file is touched until every passage is made, and none at all if there is no question."""
    counts = Counts(Counter(), Counter())
    with tempfile.TemporaryFile() as spool, ExitStack() as stack:
        phrases, sizes = _spooled(passages, spool, counts)
        if not sizes:
            return counts
        splits = list(_dealt(_groups(phrases), share))
        of_training = [own for own, split in zip(phrases, splits, strict=True) if split == "train"]
        trained = np.unique(np.concatenate(of_training))
        scratch = {name: stack.enter_context(writing.replacing(p)) for name, p in paths.items()}
        out = {n: stack.enter_context(p.open("w", encoding="utf-8")) for n, p in scratch.items()}
        spool.seek(0)
        for split, size in zip(splits, sizes, strict=True):
            counts.documents[split] += 1
            for passage in (pickle.load(spool) for _ in range(size)):
                if split != "train" and _share_in(passage.phrases, trained) > _TOLD:
                    counts.duplicates += 1
                else:
                    out[split].writelines(passage.questions)
                    counts.questions[split] += len(passage.questions)
    for name in paths.keys() - counts.questions.keys():
        paths[name].unlink()
    return counts


def _spooled(
    passages: Iterable[Passage], spool: IO[bytes], counts: Counts
) -> tuple[list[Ints], list[int]]:
    """Write each passage once. Returns each document's phrases, and its number of passages."""
    phrases, sizes, seen = [], [], set()
    for _, of_document in groupby(track(passages, "Passages"), attrgetter("document")):
        own_phrases, written = [], 0
        for passage in of_document:
            own_phrases.append(passage.phrases)
            if passage.key in seen:
                counts.duplicates += 1
                continue
            seen.add(passage.key)
            pickle.dump(passage, spool)
            written += 1
        if written:
            phrases.append(np.unique(np.concatenate(own_phrases)))
            sizes.append(written)
    return phrases, sizes


def _share_in(phrases: Ints, ordered: Ints) -> float:
    return float(are_in(phrases, ordered).mean()) if len(phrases) else 0.0


def _groups(phrases: Sequence[Ints]) -> list[int]:
    """For each document, the first of those that it is a near copy of, or else itself."""
    owners = np.repeat(np.arange(len(phrases)), [*map(len, phrases)])
    _, first, which = np.unique(np.concatenate(phrases), return_index=True, return_inverse=True)
    earliest = owners[first][which]
    later = earliest != owners
    group = list(range(len(phrases)))

    def leader(at: int) -> int:
        while group[at] != at:
            at = group[at]
        return at

    for (one, other), shared in Counter(zip(earliest[later], owners[later], strict=True)).items():
        if shared >= _ALIKE * min(len(phrases[one]), len(phrases[other])):
            low, high = sorted((leader(one), leader(other)))
            group[high] = low
    return [*map(leader, range(len(group)))]


def _dealt(groups: Sequence[int], share: float) -> Iterator[str]:
    """A group goes to valid or test while that split is under its share, and else to train."""
    sizes, dealt = Counter(groups), Counter[str]()
    chosen: dict[int, str] = {}
    for group in groups:
        if group not in chosen:
            short = (name for name in SPLITS[1:] if dealt[name] < share * dealt.total())
            chosen[group] = next(short, "train")
            dealt[chosen[group]] += sizes[group]
        yield chosen[group]
