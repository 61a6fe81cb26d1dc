"""What a row of another system's predictions has chosen: a word, a letter, an index or scores."""

import ast
import math
import re
from collections.abc import Sequence
from typing import Any

from reproduce.datasets.formats import places, values
from reproduce.datasets.text.tokeniser import Tokeniser, as_spelled

# Quotes, emphasis, brackets and a full stop around a word are not part of it.
_OPENING, _CLOSING = "\"'“‘「『《`*_([ ", "\"'”’」』》`*_)] .!,。！"
_AFTER_ITS_LETTER = re.compile(r"\(?[A-Za-z][.:)]\s+(.+)")  # as in "B) Tobin"
_phrase = Tokeniser().phrase


def answers_in(key: str, value: Any) -> list[str]:
    """None, one, or those of a list."""
    if isinstance(value, str) and value[:2] in ("['", '["'):  # a list, in a spreadsheet's cell
        value = values.text(key, value)
    given = value if isinstance(value, list) else [value]
    for answer in given:
        if isinstance(answer, bool) or not isinstance(answer, str | int | float | None):
            raise ValueError(f"'{key}' must be the chosen word, its letter or index, or null")
    texts = (_phrase(str(answer)) for answer in given if answer is not None)
    return [text for text in texts if text]


def are_scores(value: Any) -> bool:
    """A list of whole numbers is not taken for them, since it may be a ranking."""
    if isinstance(value, str) and value.strip()[:1] in ("[", "{"):  # in a spreadsheet's cell
        return bool(re.search(r"\d\.\d|\de-\d|:\s*-?\d", value))
    if isinstance(value, list):
        return any(isinstance(item, float) for item in value)
    return isinstance(value, dict)


def best_of(key: str, scores: Any, candidates: Sequence[str]) -> list[str]:
    """Those with the highest score, in the order given. Only their ranking is used."""
    if isinstance(scores, str):  # in a spreadsheet's cell
        try:
            scores = ast.literal_eval(scores)
        except SyntaxError:
            scores = [float(number) for number in scores.strip("[]").split()]
    if isinstance(scores, list) and scores:
        if len(scores) != len(candidates):
            raise ValueError(f"{len(scores)} scores for {len(candidates)} candidates")
        pairs = list(zip(candidates, scores, strict=True))
    elif isinstance(scores, dict):
        # Parquet gives each row the keys of all rows.
        pairs = [(str(word), score) for word, score in scores.items() if score is not None]
    else:
        raise ValueError(f"'{key}' must be a list of numbers, or hold a number for each option")
    if not all(type(score) in (int, float) and not math.isnan(score) for _, score in pairs):
        raise ValueError(f"each of '{key}' must be a number")
    highest = max((score for _, score in pairs), default=None)
    return [_phrase(word) for word, score in pairs if score == highest]


def as_option(answer: str, options: Sequence[str]) -> str | None:
    """The option that an answer spells, in any case and with any marks around it."""
    lettered = _AFTER_ITS_LETTER.fullmatch(answer)
    for text in (answer, lettered[1] if lettered else answer):
        unopened = text.lstrip(_OPENING)
        forms = [text, unopened]
        # The marks go one at a time, since a candidate such as "Jr." may end with one.
        while forms[-1] and forms[-1][-1] in _CLOSING and len(forms) < 12:
            forms.append(forms[-1][:-1])
        for form in forms:
            if (option := as_spelled(form, options)) in options:
                return option
    return None


def bare(answer: str) -> str:
    return answer.lstrip(_OPENING).rstrip(_CLOSING) or answer


def as_place(answer: str, candidates: Sequence[str], first_index: int | None) -> str | None:
    if not candidates or not places.is_place(bare(answer)):
        return None
    number = places.number_in(bare(answer))
    if number is not None and number > len(candidates):
        return None
    position = places.position(bare(answer), first_index)
    return _phrase(candidates[position]) if 0 <= position < len(candidates) else None
