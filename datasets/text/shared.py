"""The one way to find shared text: hashes of windows of its letters.

Case, script, spaces, punctuation and segmentation do not count. A window is measured in bytes of
UTF-8, so that one length is about as many words in English as in Chinese.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from reproduce.datasets.text import script, treebank

Array = NDArray[Any]
_BASE = 0x9E3779B97F4A7C15  # odd, so that it has an inverse in 64 bits
_MIXER = np.uint64(0xBF58476D1CE4E5B9)


@lru_cache(maxsize=2**18)
def letters(word: str) -> bytes:
    """A word's or a text's letters and digits, in lower case and in simplified script."""
    plain = normalize("NFKC", treebank.untokenise(word)).casefold()
    return "".join(map(script.folded, filter(str.isalnum, plain))).encode()


def letters_of(words: Iterable[str]) -> bytes:
    return b"".join(map(letters, words))


def window_hashes(text: bytes | Array, window: int) -> Array:
    """Of the window that starts at each byte. Any of their bits are as good as any others."""
    codes = np.frombuffer(text, np.uint8)
    count = len(codes) - window + 1
    if count < 1:
        return np.zeros(0, np.uint64)
    powers, inverse_powers = _powers(1 << len(codes).bit_length())
    sums = np.zeros(len(codes) + 1, np.uint64)
    np.cumsum(codes * powers[: len(codes)], out=sums[1:])
    hashes = (sums[window:] - sums[:count]) * inverse_powers[:count]
    return (hashes ^ (hashes >> 32)) * _MIXER


def are_in(hashes: Array, ordered: Array) -> Array:
    if not len(ordered):
        return np.zeros(hashes.shape, bool)
    return ordered[np.searchsorted(ordered, hashes) % len(ordered)] == hashes


@cache
def _powers(count: int) -> tuple[Array, Array]:
    base, inverse = (np.full(count, one, np.uint64) for one in (_BASE, pow(_BASE, -1, 2**64)))
    return np.cumprod(base), np.cumprod(inverse)
