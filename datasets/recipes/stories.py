"""CMRC 2019's children's stories as plain text, to make the CAS paper's questions from."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from reproduce.datasets.text.languages import HAN
from reproduce.datasets.text.shared import Array, are_in, letters, window_hashes

_SENTENCE_BLANK = re.compile(r"\[BLANK(\d+)\]")
_RUN, _BYTES = 15, 3  # Chinese characters, and the bytes of each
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
    known = np.unique(np.concatenate([np.zeros(0, np.uint64), *map(_runs, others)]))
    return [story for story in stories if are_in(_runs(story), known).sum() <= _MOST_SHARED_RUNS]


def _runs(text: str) -> Array:
    return np.unique(window_hashes(letters("".join(HAN.findall(text))), _RUN * _BYTES)[::_BYTES])
