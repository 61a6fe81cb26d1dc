"""What a run has trained on, as hashes of windows of its text. They hold no word of it.

A run keeps the window around each of its own blanks, and all the others of a small training set.
Of a large set it keeps a sample of those, which still finds most questions on the same text.
"""

import math
from pathlib import Path

import numpy as np

from reproduce.common.errors import InputError
from reproduce.common.writing import replacing
from reproduce.datasets import overlap
from reproduce.datasets.overlap import QUERY_WINDOW, WINDOW
from reproduce.datasets.token_store import Ints, Store

SEEN = "seen.npy"  # in a run's folder
_WHOLE = 2_000_000  # tokens of training text, up to which every window is kept
_LEAST_KEPT = 1 / 16


def hashes_of(train: Store, chosen: Ints) -> Ints:
    tokens = int((train.rows["document"][chosen] + train.rows["query"][chosen]).sum())
    one_in = np.uint64(math.ceil(1 / max(_LEAST_KEPT, _WHOLE / tokens)))
    kept = []
    for window in (WINDOW, QUERY_WINDOW):
        having, keys = overlap.blank_windows(train, window)
        kept.append(keys[np.isin(having, chosen)])
        for some in overlap.windows(train, window, chosen):
            kept.append(np.unique(some.hashes[(some.hashes >> 32) % one_in == 0]))
    return np.unique(np.concatenate(kept))


def among(hashes: Ints, asked: Store) -> Ints:
    """For each question, whether its blank, filled in, stands with its context in that text."""
    found = np.zeros(len(asked), bool)
    having, keys = overlap.blank_windows(asked, QUERY_WINDOW)
    found[having] = _are_in(keys, hashes)
    for some in overlap.windows(asked, WINDOW):
        for index, start in zip(some.questions.tolist(), some.starts.tolist(), strict=True):
            blank = overlap.blank_position(asked, index)
            length = int(asked.rows["document"][index] + asked.rows["query"][index])
            first, last = max(0, blank - WINDOW + 1), max(0, min(blank, length - WINDOW))
            found[index] |= _are_in(some.hashes[start + first : start + last + 1], hashes).any()
    return found


def _are_in(keys: Ints, ordered: Ints) -> Ints:
    return ordered[np.searchsorted(ordered, keys) % len(ordered)] == keys


def save(folder: Path, hashes: Ints) -> None:
    with replacing(folder / SEEN) as scratch:
        np.save(scratch, hashes)


def load(folder: Path) -> Ints | None:
    """None for a run that keeps none: a shipped reader, or one from before format 3."""
    path = folder / SEEN
    if not path.is_file():
        return None
    try:
        return np.load(path, mmap_mode="r")
    except (ValueError, EOFError) as error:
        raise InputError(f"{path} is damaged ({error}).") from None
