"""Chinese or English, and tokenised or as typed: told from the text itself."""

import re
from collections.abc import Iterable

from reproduce.datasets.question import BLANK

HAN = re.compile("[\u3400-\u9fff]")
_LATIN = re.compile("[A-Za-z]+")
_SAMPLE = 2000  # characters

_WORD = r"[^\W_]+(?:[-'’][^\W_]+)*"
_OPENING, _CLOSING = r"""[“"‘'(*_]*""", r"""[.,;:!?…”"’')*_]*"""
# Between two spaces, a word with punctuation that no tokeniser leaves attached.
GLUED = re.compile(
    rf"""(?<!\S)(?![^\W_]++(?!\S))(?:  # a bare word is passed over at once
        {_OPENING}{_WORD}[.'’*_]*(?:[,;:!?…”")]|\.\.\.|\.['’]){_CLOSING}
      | [“"‘(]{_OPENING}{_WORD}{_CLOSING}
      | (?P<mark>['*_])(?P=mark)?(?!n'){_WORD}(?P=mark){_CLOSING}
      | {_OPENING}{_WORD}(?:[—–](?:{_WORD})?)+{_CLOSING}
    )(?!\S)""",
    re.VERBOSE,
)
# What a tokeniser may leave, as in an abbreviation, but which is far more often typed.
_LIKELY_GLUED = re.compile(
    r"""(?=['’.-])(?:
        (?<=\w\w)['’](?:s|t|re|ve|ll|d)\b | (?<=I)['’]\w | (?<=\w\ws)['’](?!\S) | (?<=\w\w)--\w\w
      | (?<=\w\w)(?<!\bMr)(?<!\bMrs)(?<!\bDr)(?<!\bSt)(?<!\betc)\.(?!\S)
    )""",
    re.VERBOSE,
)
_LOOSE = re.compile(r"(?<!\S)[.,!?;:](?!\S)")
_TOKENISED = re.compile(rf"{_LOOSE.pattern}|(?<!\S)(?:``|''|-[LR][RSC]B-|n't|'s)(?!\S)")
_INSIDE_CHINESE = re.compile(r"\w[，。！？；]\w")
_LOOSE_CHINESE = re.compile(r"(?<!\S)[，。！？；](?!\S)")
_GLUED_CHINESE = re.compile("[\u3400-\u9fff][，。！？；]")
# Brackets group a compound, as in `[中央/n 电台/n]nt`.
TAGGED_WORD = re.compile(r"\[?(.+)/([A-Za-z]+)(?:\][A-Za-z]*)?")


def language_of(text: str) -> str:
    """zh if Han characters outnumber the words in Latin letters, else en."""
    if text.isascii():
        return "en"
    text = text.replace(BLANK, "")
    return "zh" if len(HAN.findall(text)) > len(_LATIN.findall(text)) else "en"


def is_segmented(text: str) -> bool:
    """Chinese words are short, so segmented text has a space every few characters."""
    sample = text[:_SAMPLE]
    gaps = sum(len(line.split()) - 1 for line in sample.splitlines() if line.strip())
    has_short_words = gaps > 0 and len(HAN.findall(sample)) / (gaps + 1) < 3
    inside, loose = _INSIDE_CHINESE.findall(sample), _LOOSE_CHINESE.findall(sample)
    return has_short_words and len(inside) <= len(loose)


def looks_typed(text: str, listed: bool = False) -> bool:
    """Tokenised text has its punctuation standing alone. `listed` text came as a list of words."""
    sample = text[:_SAMPLE]
    if language_of(sample[:200]) == "en":
        if listed:
            return False
        glued = len(GLUED.findall(sample)) + len(_LIKELY_GLUED.findall(sample))
        return glued > len(_LOOSE.findall(sample))
    sample = sample.replace(BLANK, "")
    if is_segmented(" ".join(sample.split())):
        return False
    return not listed or bool(_GLUED_CHINESE.search(sample))


def is_as_written(text: str) -> bool:
    """Whether no tokeniser has been at it. Short English may show no sign either way."""
    if looks_typed(text):
        return True
    return language_of(text[:200]) == "en" and not _TOKENISED.search(text)


def looks_tagged(line: str) -> bool:
    tokens = line[:_SAMPLE].split()
    return (
        "://" not in line and sum(map(bool, map(TAGGED_WORD.fullmatch, tokens))) > len(tokens) * 0.7
    )


def language_in(words: Iterable[str]) -> str | None:
    """Of a vocabulary's commonest words. None if each language has a tenth of them."""
    spelled = [word for word in words if any(map(str.isalpha, word))]
    chinese = sum(bool(HAN.search(word)) for word in spelled) / max(1, len(spelled))
    if chinese > 0.9:
        return "zh"
    return "en" if chinese < 0.1 else None
