"""A question as a language model's pieces."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch

from reproduce.datasets.question import BLANK, Question, Written
from reproduce.datasets.text.detokenise import spaced

_LONGEST = 4096  # pieces, where a model takes more or does not say
_LETTER = r"[^\W_\u3400-\u9fff]"  # of a word that a space would end
WORD = re.compile(f"{_LETTER}+")


class Scored(NamedTuple):
    scores: list[float]  # by option
    was_cut: bool  # whether the text was longer than the model's context
    own_answers: dict[str, float] | None = None  # in place of the options: to their probabilities
    folds_case: bool = False  # whether the model cannot spell a capital


@dataclass(frozen=True)
class LanguageModel:
    network: Any
    tokeniser: Any

    @property
    def context(self) -> int:
        """The most pieces that it reads at once."""
        positions = getattr(self.network.config, "max_position_embeddings", _LONGEST)
        return min(positions, self.tokeniser.model_max_length, _LONGEST)

    @property
    def folds_case(self) -> bool:
        capital, small = self.pieces(["The", "the"])
        return capital == small

    def pieces(self, texts: Sequence[str], ends: bool = False) -> list[list[int]]:
        """A text that spells `[MASK]` or the like stays text."""
        found = self.tokeniser(list(texts), add_special_tokens=ends, split_special_tokens=True)
        return list(found["input_ids"])

    def tensor(self, rows: Sequence[Sequence[int]]) -> Any:
        """Padded on the right."""
        width = max(map(len, rows))
        padded = [[*row, *[0] * (width - len(row))] for row in rows]
        return torch.tensor(padded, device=self.network.device)


def is_lone_sentence(question: Question) -> bool:
    """Without candidates, it has no document whose words could be the answer."""
    return not question.candidates and question.document == question.query


def around_typed_blank(written: Written, options: Sequence[str]) -> tuple[str, list[str], str]:
    """As `around_blank`. An option takes the space before it, and any letters that touch it."""
    touching = re.search(rf" ?{_LETTER}*\Z", written.before[-100:])
    following = re.match(f"{_LETTER}*", written.after)
    assert touching and following
    before = written.before[: len(written.before) - len(touching[0])]
    fillings = [touching[0] + option + following[0] for option in options]
    return before, fillings, written.after[following.end() :]


def around_blank(tokens: Sequence[str], options: Sequence[str]) -> tuple[str, list[str], str]:
    """Plain text up to the last blank, each option as it would stand there, and the rest."""
    at = len(tokens) - 1 - tokens[::-1].index(BLANK)
    before = ["___" if token == BLANK else token for token in tokens[:at]]
    words = spaced([*before, options[0], *tokens[at + 1 :]])
    fillings = [spaced([*before[-1:], option])[-1] for option in options]
    return "".join(words[:at]), fillings, "".join(words[at + 1 :])
