"""Leaks: questions whose blank, filled in, stands with its context in other questions' text.

A question's text is the letters of its document and its query, with the answer filled in.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reproduce.common.progress import track
from reproduce.datasets.text.shared import are_in, letters, window_hashes
from reproduce.datasets.token_store import Ints, Store

# In bytes: an English letter is one, and a Chinese character three.
WINDOW = 72  # around a blank, that must be the same
QUERY_WINDOW = 36  # or so many of the query alone, which may have been cut out of its document
_AFTER = 18  # of them after the blank, where there are so many
_CHUNK = 30_000  # about so many tokens are hashed at a time


class Texts(NamedTuple):
    """Some questions' texts, one after another."""

    questions: Ints
    starts: Ints
    letters: bytes


class Contexts(NamedTuple):
    """The letters around some questions' blanks."""

    window: int
    questions: Ints
    letters: bytes  # `window` of them for each

    def hashes(self, length: int) -> Ints:
        """[question, place]: of each run of that length within its window."""
        every = window_hashes(self.letters + bytes(length), length)[: len(self.letters)]
        return every.reshape(-1, self.window)[:, : self.window - length + 1]


def overlap(asked: Store, others: Store) -> tuple[Ints, Ints]:
    """Which questions of `asked` the text of `others` gives away, and which of those do so."""
    given_away, telling = np.zeros(len(asked), bool), np.zeros(len(others), bool)
    # A table of the keys' first bits rules out nearly every window at a glance.
    possible = np.zeros(2**22, bool)
    searches = []
    for around in contexts(asked):
        keys = around.hashes(around.window)[:, 0]
        possible[keys >> 42] = True
        searches.append((around, keys, np.sort(keys)))
    for some in texts(others, np.arange(len(others))):
        for around, keys, ordered in searches:
            hashes = window_hashes(some.letters, around.window)
            near = np.flatnonzero(possible[hashes >> 42])
            hits = near[are_in(hashes[near], ordered)]
            if len(hits):
                given_away[around.questions[np.isin(keys, hashes[hits])]] = True
                telling[some.questions[np.searchsorted(some.starts, hits, "right") - 1]] = True
    return given_away, telling


def contexts(store: Store) -> list[Contexts]:
    """Every question has a window in its whole text. One whose blank is in its query alone also has
    a window there, if the query is long enough.
    """
    spelled = _spellings(store)
    in_texts, in_queries = {}, {}
    for index in range(len(store)):
        document, query, _ = store.parts(index)
        blank = int((np.concatenate([document, query]) == 0).argmax())
        words = spelled[_filled(store, index)].tolist()
        text, after_blank = b"".join(words), sum(map(len, words[: blank + 1]))
        in_texts[index] = _around(text, after_blank, WINDOW)
        of_query = b"".join(words[len(document) :])
        if blank >= len(document) and len(of_query) >= QUERY_WINDOW:
            after_blank -= len(text) - len(of_query)
            in_queries[index] = _around(of_query, after_blank, QUERY_WINDOW)
    return [
        Contexts(window, np.array(list(found)), b"".join(found.values()))
        for window, found in ((WINDOW, in_texts), (QUERY_WINDOW, in_queries))
        if found
    ]


def _around(text: bytes, after_blank: int, window: int) -> bytes:
    start = max(0, min(after_blank + _AFTER, len(text)) - window)
    return text[start : start + window].ljust(window, b"\0")


def texts(store: Store, chosen: Ints) -> Iterator[Texts]:
    """Each is filled up with zeros to a window, and ends with a byte that no letter has."""
    spelled = _spellings(store)
    at_once = max(1, _CHUNK * len(store) // max(1, len(store.tokens)))
    firsts = range(0, len(chosen), at_once)
    for first in track(firsts, "Looking for repeated questions", len(firsts)):
        questions = chosen[first : first + at_once]
        joined = (b"".join(spelled[_filled(store, index)].tolist()) for index in questions)
        each = [text.ljust(WINDOW, b"\0") + b"\1" for text in joined]
        yield Texts(questions, np.cumsum([0, *map(len, each[:-1])]), b"".join(each))


def _spellings(store: Store) -> Ints:
    return np.array([letters(word) for word in store.words], object)


def _filled(store: Store, index: int) -> Ints:
    start, document, query, _, answer, _ = store.rows[index].item()
    ids = store.tokens[start : start + document + query]
    return np.where(ids, ids, max(answer, 0))  # the blank's id is 0
