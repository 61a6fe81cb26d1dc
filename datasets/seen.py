"""What a run has trained on, as hashes of its text. They hold no word of it.

Of every few neighbouring hashes, the least is kept (winnowing; Schleimer et al. 2003). Which that
is depends on the text alone, so a repeated question is always found, however large the set.
"""

from pathlib import Path

import numpy as np

from reproduce.common.errors import InputError
from reproduce.common.writing import replacing
from reproduce.datasets import overlap
from reproduce.datasets.text.shared import are_in, window_hashes
from reproduce.datasets.token_store import Ints, Store

SEEN = "seen_text.npy"  # in a run's folder
_NEIGHBOURS = 8  # a power of two
# The bytes in a hash, for each length of window: the most with which a window keeps one of its own.
_HASHED = {window: window - _NEIGHBOURS + 1 for window in (overlap.WINDOW, overlap.QUERY_WINDOW)}
_MOST_PENDING = 20_000_000  # hashes, before their repeats are dropped


def hashes_of(train: Store, chosen: Ints) -> Ints:
    kept = [np.zeros(0, np.uint64)]
    pending = 0
    for some in overlap.texts(train, chosen):
        for length in _HASHED.values():
            least = _least(window_hashes(some.letters, length))
            kept.append(least[np.append(True, least[1:] != least[:-1])])
            pending += len(kept[-1])
        if pending > _MOST_PENDING:
            kept, pending = [_distinct(kept)], 0
    return _distinct(kept)


def among(hashes: Ints, asked: Store) -> Ints:
    """For each question, whether its blank, filled in, stands with its context in that text."""
    found = np.zeros(len(asked), bool)
    for around in overlap.contexts(asked):
        least = _least(around.hashes(_HASHED[around.window]))
        found[around.questions] |= are_in(least[:, 0], hashes)
    return found


def _least(hashes: Ints) -> Ints:
    """Of each run of neighbours along the last axis."""
    reach = 1
    while reach < _NEIGHBOURS:
        hashes = np.minimum(hashes[..., :-reach], hashes[..., reach:])
        reach *= 2
    return hashes


def _distinct(parts: list[Ints]) -> Ints:
    """In order. `np.unique` builds a hash table first, which takes far longer."""
    ordered = np.sort(np.concatenate(parts))
    return ordered[np.append(True, ordered[1:] != ordered[:-1])]


def save(folder: Path, parts: list[Ints]) -> None:
    with replacing(folder / SEEN) as scratch:
        np.save(scratch, _distinct(parts))


def load(path: Path) -> Ints | None:
    if not path.is_file():
        return None
    try:
        return np.load(path, mmap_mode="r")
    except (ValueError, EOFError) as error:
        raise InputError(f"{path} is damaged ({error}).") from None
