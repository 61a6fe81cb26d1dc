"""CMRC 2019's children's stories as plain text, to make the CAS paper's questions from."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from reproduce.datasets.text.languages import HAN

_SENTENCE_BLANK = re.compile(r"\[BLANK(\d+)\]")
_RUN = 15  # Chinese characters
_MOST_SHARED_RUNS = 2  # more than these are no chance, nor a set phrase


def whole_text(entry: Mapping[str, Any]) -> str:
    """`[BLANKn]` stands for a sentence. Where a file gives no answers, the blanks are dropped."""

    def sentence(blank: re.Match[str]) -> str:
        if not entry["answers"]:
            return ""
        return str(entry["choices"][entry["answers"][int(blank[1]) - 1]])

    return "".join(_SENTENCE_BLANK.sub(sentence, entry["context"]).split())


def apart_from(stories: Sequence[str], others: Iterable[str]) -> list[str]:
    """The stories that share no text with the others, whatever their punctuation."""
    known: set[str] = set()
    for text in others:
        known |= _runs(text)
    return [story for story in stories if len(_runs(story) & known) <= _MOST_SHARED_RUNS]


def _runs(text: str) -> set[str]:
    characters = "".join(HAN.findall(text))
    return {characters[start : start + _RUN] for start in range(len(characters) - _RUN + 1)}
