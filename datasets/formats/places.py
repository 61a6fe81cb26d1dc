"""An answer that is given as a place among the candidates: a letter, or an index."""

import re
from collections.abc import Iterable

_PLACE = re.compile(r"[(\[]?(?:([A-Za-z])|([0-9]{1,3})(?:\.0)?)[)\].:]?")


def is_place(answer: str) -> bool:
    return bool(_PLACE.fullmatch(answer.strip()))


def number_in(answer: str) -> int | None:
    """None unless it is an index."""
    found = _PLACE.fullmatch(answer.strip())
    return int(found[2]) if found and found[2] else None


def position(answer: str, first_index: int | None) -> int:
    """Counted from zero."""
    found = _PLACE.fullmatch(answer.strip())
    assert found
    if found[1]:
        return ord(found[1].lower()) - ord("a")
    if first_index is None:
        raise ValueError(
            f"the answer {answer} is an index, and the file does not show whether the first "
            "candidate is 0 or 1. Say which with --first-index"
        )
    return int(found[2]) - first_index


def require_agreement(given: int | None, shown: int | None) -> None:
    if None not in (given, shown) and given != shown:
        raise ValueError(f"--first-index is {given}, but the file's indices count from {shown}")


def first_index_shown(answers: Iterable[tuple[str, int]]) -> int | None:
    """What the (answer, number of candidates) pairs of a whole file count from, if they show it."""
    shown = set()
    for answer, candidates in answers:
        number = number_in(answer)
        if number == 0:
            shown.add(0)
        elif number == candidates:
            shown.add(1)
    return min(shown, default=None)  # with both, the index that is too large is then refused
