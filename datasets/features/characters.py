"""Each word's spelling."""

import zlib

from reproduce.datasets.features import BatchQuestions, feature

CHARACTERS, _LONGEST = 1024, 20


@feature("words", "characters", dtype="int32")
def characters(batch: BatchQuestions) -> list[list[int]]:
    """A number for each of a word's first twenty characters."""
    return [[*map(_number, word[:_LONGEST] or " ")] for word in batch.words]


def _number(character: str) -> int:
    """From 1. Latin-1 keeps its code points, and other scripts share the remaining numbers."""
    if 0 < ord(character) < 256:
        return ord(character)
    return 256 + zlib.crc32(character.encode()) % (CHARACTERS - 256)
