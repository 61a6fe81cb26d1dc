"""Leaks: questions whose blank, filled in, stands with its context in other questions' text.

Texts are compared by a rolling hash of each window of tokens. A question's text is its document and
its query, with the answer filled in.
"""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reproduce.common.progress import track
from reproduce.datasets.token_store import Ints, Store

WINDOW = 20  # tokens around a blank that must be the same
QUERY_WINDOW = 10  # or so many of the query alone, which may have been cut out of its document
_AFTER = 5  # of them after the blank, where there are so many
_CHUNK = 100_000  # about so many tokens are hashed at a time
_BASE = np.uint64(0x9E3779B97F4A7C15)  # odd, so that it has an inverse in 64 bits


class Windows(NamedTuple):
    """Some questions' texts, one after another."""

    questions: Ints
    starts: Ints  # of each text
    hashes: Ints  # of the window that starts at each token


def overlap(asked: Store, others: Store) -> tuple[Ints, Ints]:
    """Which questions of `asked` the text of `others` gives away, and which of those do so."""
    given_away, telling = np.zeros(len(asked), bool), np.zeros(len(others), bool)
    for window in (WINDOW, QUERY_WINDOW):
        having, keys = blank_windows(asked, window)
        if not len(keys):
            continue
        # A table of the keys' first bits rules out nearly every window at a glance.
        possible = np.zeros(2**24, bool)
        possible[keys >> 40] = True
        for some in windows(others, window):
            near = np.flatnonzero(possible[some.hashes >> 40])
            hits = near[np.isin(some.hashes[near], keys)]
            if len(hits):
                given_away[having[np.isin(keys, some.hashes[hits])]] = True
                telling[some.questions[np.searchsorted(some.starts, hits, "right") - 1]] = True
    return given_away, telling


def blank_windows(store: Store, window: int) -> tuple[Ints, Ints]:
    """The questions that have such a window around their blank, and its hash for each."""
    offsets = np.array([_around_blank(store, index, window) for index in range(len(store))])
    having = np.flatnonzero(offsets >= 0)
    if not len(having):
        return having, np.zeros(0, np.uint64)
    every = windows(store, window, having)
    return having, np.concatenate(
        [one.hashes[one.starts + offsets[one.questions]] for one in every]
    )


def blank_position(store: Store, index: int) -> int:
    """Of the first blank in a question's text."""
    document, query, _ = store.parts(index)
    return int((np.concatenate([document, query]) == 0).argmax())


def _around_blank(store: Store, index: int, window: int) -> int:
    """Where in a question's text its window starts, or -1 if it has none."""
    document, query = int(store.rows["document"][index]), int(store.rows["query"][index])
    blank = blank_position(store, index)
    start = min(blank + 1 + _AFTER, document + query) - window
    if window == WINDOW:
        return max(0, start)
    if blank < document or query < window:
        return -1
    return max(document, start)


def windows(store: Store, window: int, chosen: Ints | None = None) -> Iterator[Windows]:
    """A text that is shorter than the window is filled up with zeros."""
    chosen = np.arange(len(store)) if chosen is None else chosen
    codes = np.array([_code(word) for word in store.words], np.uint64)
    at_once = max(1, _CHUNK * len(store) // max(1, len(store.tokens)))
    firsts = range(0, len(chosen), at_once)
    for first in track(firsts, "Looking for repeated questions", len(firsts)):
        questions, texts = chosen[first : first + at_once], []
        for start, document, query, _, answer, _ in store.rows[questions].tolist():
            ids = store.tokens[start : start + document + query]
            text = codes[np.where(ids, ids, max(answer, 0))]  # the blank's id is 0
            texts.append(text if len(text) >= window else np.pad(text, (0, window - len(text))))
        starts = np.cumsum([0, *map(len, texts[:-1])])
        yield Windows(questions, starts, _rolling(np.concatenate(texts), window))


def _rolling(codes: Ints, window: int) -> Ints:
    inverse = np.uint64(pow(int(_BASE), -1, 2**64))
    powers = np.cumprod(np.full(len(codes), _BASE))
    inverse_powers = np.cumprod(np.full(len(codes) - window + 1, inverse))
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(codes * powers)])
    return (sums[window:] - sums[:-window]) * inverse_powers


def _code(word: str) -> int:
    return int.from_bytes(hashlib.blake2b(word.lower().encode(), digest_size=8).digest())
