"""Tokens back to text as people write it, for models that learned from such text."""

import re
from collections.abc import Iterator, Sequence

from reproduce.datasets.text import treebank

_WIDE = re.compile("[\u3000-\u303f\u3400-\u9fff\uff00-\uffef]")  # Chinese, and its punctuation
_OPENS = frozenset({"``", "`", "-LRB-", "-LSB-", "-LCB-", *"([{$“‘", "--"})
_FOLLOWS = re.compile(r"(?i)[.,;:!?%)\]}”’]+|''?|-R[RSC]B-|--|n't|'(?:s|m|d|ll|re|ve)")


def spaced(tokens: Sequence[str]) -> list[str]:
    """Each token's plain spelling, after the space that stands before it, if any."""
    return list(_spaced(tokens))


def detokenise(tokens: Sequence[str]) -> str:
    return "".join(_spaced(tokens))


def _spaced(tokens: Sequence[str]) -> Iterator[str]:
    before, quoting = "", False
    for token in tokens:
        if token == '"':  # it does not say whether it opens or closes
            quoting = not quoting
            token = "``" if quoting else "''"
        plain = detokenise(token.split()) if " " in token else treebank.untokenise(token)
        glued = (
            not before
            or before in _OPENS
            or _FOLLOWS.fullmatch(token)
            or _WIDE.match(before[-1])
            or _WIDE.match(token)
        )
        yield plain if glued else f" {plain}"
        before = token
