"""Traditional Chinese characters to simplified ones, which segmenters and readers know better."""

from functools import cache
from typing import Any

from reproduce.datasets.text.languages import HAN

_SAMPLE = 2000  # characters
_LEAST_SHARE = 0.03  # simplified text has a few characters that the converter would change too


def simplified(text: str) -> str:
    """Character for character, so that a position means the same in both."""
    if not HAN.search(text):
        return text
    converted = _converter().convert(text)
    return converted if len(converted) == len(text) else text


def is_traditional(text: str) -> bool:
    sample = "".join(HAN.findall(text[:_SAMPLE]))
    changed = sum(a != b for a, b in zip(sample, simplified(sample), strict=True))
    return changed > _LEAST_SHARE * len(sample)


@cache
def folded(character: str) -> str:
    """One form for all of a character's scripts, whatever stands beside it."""
    return str(_converter("tw2s").convert(character)) if HAN.match(character) else character


@cache
def _converter(direction: str = "t2s") -> Any:
    from opencc import OpenCC

    return OpenCC(direction)
