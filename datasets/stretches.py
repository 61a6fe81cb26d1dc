"""Stretches of running text, for sets whose passages overlap, as those of CBT do.

The official files are shuffled, so the order of the text is found from the overlaps themselves.
"""

import numpy as np

from reproduce.datasets.token_store import Ints, Store

_LONGEST_STRETCH = 50  # passages, which span several times the twenty sentences of one
_LEAST_STRETCHES = 20  # a small file gets shorter ones
_OPENING = 20  # tokens by which a passage is recognised inside another
_SAMPLE = 200  # passages that tell whether a set is running text


def stretches(store: Store) -> Ints | None:
    """For each question, the number of its stretch. None unless most passages overlap another."""
    _, first_questions = np.unique(store.passages, return_index=True)
    documents = [store.parts(index)[0] for index in first_questions]
    longest = min(_LONGEST_STRETCH, len(documents) // _LEAST_STRETCHES)
    if longest < 2:
        return None

    openings = {tokens[:_OPENING].tobytes(): passage for passage, tokens in enumerate(documents)}
    sample = range(0, len(documents), max(1, len(documents) // _SAMPLE))
    followed = [_follower(documents[passage], openings) is not None for passage in sample]
    if np.mean(followed) <= 0.5:
        return None

    followers = [_follower(tokens, openings) for tokens in documents]
    stretch_of_passage = np.zeros(len(documents), np.int64)
    number = 0
    for chain in _chains(followers):
        for start in range(0, len(chain), longest):
            stretch_of_passage[chain[start : start + longest]] = number
            number += 1
    return stretch_of_passage[store.passages]


def _follower(document: Ints, openings: dict[bytes, int]) -> int | None:
    """The next passage of the text, which is the first to begin inside this one."""
    data, width = document.tobytes(), document.itemsize
    for start in range(1, len(document) - _OPENING + 1):
        found = openings.get(data[start * width : (start + _OPENING) * width])
        if found is not None:
            return found
    return None


def _chains(followers: list[int | None]) -> list[list[int]]:
    """Each unbroken run of passages, in the order of the text."""
    has_one_before = set(followers)
    beginnings_first = sorted(range(len(followers)), key=lambda one: one in has_one_before)
    chains: list[list[int]] = []
    placed: set[int] = set()
    for beginning in beginnings_first:
        chain = []
        passage: int | None = beginning
        while passage is not None and passage not in placed:
            chain.append(passage)
            placed.add(passage)
            passage = followers[passage]
        if chain:
            chains.append(chain)
    return chains
