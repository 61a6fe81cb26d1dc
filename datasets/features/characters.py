"""Each word's spelling."""

import zlib
from functools import lru_cache

import numpy as np

from reproduce.datasets.features import Array, BatchQuestions, feature

CHARACTERS, LONGEST_WORD = 1024, 20


@feature("words", "characters", dtype="int32")
def characters(batch: BatchQuestions) -> Array:
    """A number for each of a word's first twenty characters."""
    rows = np.frombuffer(b"".join(map(_row, batch.words)), np.uint16).reshape(-1, LONGEST_WORD)
    return rows[:, rows.any(axis=0)].astype(np.int32, order="C")


@lru_cache(maxsize=2**17)
def _row(word: str) -> bytes:
    """Padded, and as bytes, which join far faster than arrays do."""
    numbers = [_number(character) for character in word[:LONGEST_WORD] or " "]
    return np.array(numbers + [0] * (LONGEST_WORD - len(numbers)), np.uint16).tobytes()


def _number(character: str) -> int:
    """From 1. Latin-1 keeps its code points, and other scripts share the remaining numbers."""
    if 0 < ord(character) < 256:
        return ord(character)
    return 256 + zlib.crc32(character.encode()) % (CHARACTERS - 256)
