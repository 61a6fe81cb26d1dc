"""Which words have a row in a reader's embedding, and what stands for the others."""

import hashlib
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reproduce.datasets.features.rows import BLANK_ROW, FIRST_WORD_ROW
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.question import BLANK, Question
from reproduce.datasets.text.tokeniser import Tokeniser
from reproduce.datasets.token_store import in_memory

Floats = NDArray[Any]


@dataclass(frozen=True)
class Vocabulary:
    """The training words, most frequent first.

    If it is `closed`, any other word becomes one of ten unknown symbols. If not, it keeps a
    vector of its own: pretrained if there is one, else drawn from word and seed.

    Make one with `from_questions`.

    Args:
        words: Those that have a row in the embedding.
        closed: True for a reader with a shortlist and no pretrained vectors.
        lowercase: Whether case is folded.
        width: The size of a word's vector.
        seed: For the drawn vectors.
        scale: The root mean square of the pretrained vectors, which drawn ones then share.

    Examples:
        >>> Vocabulary.from_questions([Question("b a b", "___")], size=8).words
        ['b', 'a']
    """

    words: Sequence[str]
    closed: bool
    lowercase: bool
    width: int
    seed: int
    scale: float | None = None  # of the pretrained vectors, which drawn ones then share

    @classmethod
    def from_questions(
        cls, questions: Iterable[Question], size: int, lowercase: bool = False, seed: int = 1
    ) -> "Vocabulary":
        """Every word of some training questions, for an embedding of `size` numbers."""
        empty = cls([], False, lowercase, size, seed)
        store = in_memory(map(Tokeniser().question, questions))
        return empty.with_words_of(QuestionSet(store, lowercase))

    def with_words_of(self, train: QuestionSet, most: int | None = None) -> "Vocabulary":
        """Adds the new words among the `most` most frequent ones. The others keep their rows."""
        ranked = (train.words[i] for i in np.argsort(-train.counts, kind="stable"))
        words = [word for word in ranked if word != BLANK and " " not in word][:most]
        return replace(self, words=[*self.words, *(w for w in words if w not in self.rows)])

    def __len__(self) -> int:
        return FIRST_WORD_ROW + len(self.words)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {BLANK: BLANK_ROW} | {w: row for row, w in enumerate(self.words, FIRST_WORD_ROW)}

    @property
    def bound(self) -> float:
        """A drawn vector's numbers are uniform between minus this and this."""
        return self.scale * math.sqrt(3) if self.scale else 0.1

    def vectors(self, words: Sequence[str], pretrained: Mapping[str, Floats]) -> Floats:
        """[word, width]. A word with no pretrained vector gets one drawn from its spelling, and
        so do the places that a narrower pretrained one leaves.
        """
        table = np.empty((len(words), self.width), np.float32)
        for row, word in enumerate(words):
            known = pretrained.get(word, table[row, :0])
            if len(known) < self.width:
                # A hash and not a generator, so that no NumPy release can change a saved run.
                noise = hashlib.shake_128(f"{self.seed} {word}".encode()).digest(2 * self.width)
                table[row] = np.frombuffer(noise, "<i2") * (self.bound / 2**15)
            table[row, : len(known)] = known
        return table

    def initial_table(self, pretrained: Mapping[str, Floats]) -> Floats:
        reserved = [f"reserved {row}" for row in range(FIRST_WORD_ROW)]
        return self.vectors([*reserved, *self.words], pretrained)
