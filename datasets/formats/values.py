"""The value in a row's field, as text or as a list of strings."""

import ast
import re
from typing import Any

_QUOTED = r"""'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?(?![0-9.])"
# As pandas, NumPy and JSON write a list into a cell.
_PRINTED_LIST = re.compile(rf"\[\s*(?:(?:{_QUOTED})[,\s]*)*\]")
_PRINTED_NUMBERS = re.compile(rf"\[\s*(?:{_NUMBER}[,\s]*)+\]")
# Each is tried in turn. A comma within "1,000, 2,000" has no space after it.
_SEPARATORS = [re.compile(pattern) for pattern in (r"(?<=\S)[;，、；]", r"(?<=\S),\s", r"(?<=\S),")]


def text(key: str, value: Any) -> str | list[str]:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    if isinstance(value, str) and _PRINTED_LIST.fullmatch(value.strip()):
        try:
            value = [ast.literal_eval(item) for item in re.findall(_QUOTED, value)]
        except SyntaxError:
            raise ValueError(f"'{key}' holds a list that cannot be read") from None
    if not isinstance(value, str | list) or not all(isinstance(item, str) for item in value):
        raise ValueError(f"'{key}' must be a string or a list of strings")
    "".join(value).encode()  # refuses half of a surrogate pair, which no file could hold
    return value


def phrase(key: str, value: Any) -> str:
    """A list is taken for the phrase's tokens."""
    found = text(key, value)
    return found if isinstance(found, str) else " ".join(found)


def name(value: Any) -> str | int | float | None:
    """An id. One of several parts, as in ReCoRD, has them joined."""
    if isinstance(value, dict) and value:
        return "-".join(str(value[key]) for key in sorted(value))
    return value if isinstance(value, str | int | float) and value != "" else None


def strings(key: str, value: Any) -> str | list[str]:
    """As `text`, but a list may hold numbers, or be wrapped in another as in ChID."""
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], list):
        value = value[0]
    if isinstance(value, str) and value[:1] == "[" and _PRINTED_LIST.fullmatch(value[1:-1]):
        value = value[1:-1]
    if isinstance(value, str) and _PRINTED_NUMBERS.fullmatch(value.strip()):
        return re.findall(_NUMBER, value)
    if isinstance(value, list):
        value = [str(item) if type(item) in (int, float) else item for item in value]
    return text(key, value)


def candidates(key: str, value: Any) -> list[str]:
    found = strings(key, value)
    return split_candidates(found) if isinstance(found, str) else found


def split_candidates(listed: str) -> list[str]:
    """At bars, or else at semicolons or commas, or else at spaces.

    `|` is also a token of CBT's: where a candidate is due, a bar is that candidate.
    """
    if "|" in listed:
        return [found.strip() for found in re.findall(r"\s*(\||[^|]+)\s*(?:\||$)", listed.strip())]
    for separator in _SEPARATORS:
        if separator.search(listed):
            parts = separator.split(listed)
            return [one.strip() for part in parts for one in re.split(r",(?![0-9]{3}\b)", part)]
    return listed.split()
