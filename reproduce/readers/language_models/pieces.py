"""A question as a language model's pieces."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch

from reproduce.datasets.question import BLANK
from reproduce.datasets.text.detokenise import spaced

_LONGEST = 4096  # pieces, where a model takes more or does not say


class Scored(NamedTuple):
    scores: list[float]  # by option
    was_cut: bool  # whether the text was longer than the model's context


@dataclass(frozen=True)
class LanguageModel:
    network: Any
    tokeniser: Any

    @property
    def context(self) -> int:
        """The most pieces that it reads at once."""
        positions = getattr(self.network.config, "max_position_embeddings", _LONGEST)
        return min(positions, self.tokeniser.model_max_length, _LONGEST)

    def pieces(self, texts: Sequence[str], ends: bool = False) -> list[list[int]]:
        """A text that spells `[MASK]` or the like stays text."""
        found = self.tokeniser(list(texts), add_special_tokens=ends, split_special_tokens=True)
        return list(found["input_ids"])

    def tensor(self, rows: Sequence[Sequence[int]]) -> Any:
        """Padded on the right."""
        width = max(map(len, rows))
        padded = [[*row, *[0] * (width - len(row))] for row in rows]
        return torch.tensor(padded, device=self.network.device)


def around_blank(tokens: Sequence[str], options: Sequence[str]) -> tuple[str, list[str], str]:
    """Plain text up to the last blank, each option as it would stand there, and the rest."""
    at = len(tokens) - 1 - tokens[::-1].index(BLANK)
    before = ["___" if token == BLANK else token for token in tokens[:at]]
    words = spaced([*before, options[0], *tokens[at + 1 :]])
    fillings = [spaced([*before[-1:], option])[-1] for option in options]
    return "".join(words[:at]), fillings, "".join(words[at + 1 :])
