"""Words to vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import keras
from keras import ops

from reproduce.common.errors import InputError
from reproduce.datasets.features.characters import CHARACTERS
from reproduce.datasets.features.rows import BLANK_ROW
from reproduce.models.inputs import Inputs, Tensor
from reproduce.models.markers import Markers
from reproduce.models.recurrent import BiGRU, FinalStates, plain_gru, read_forward, state_at_end
from reproduce.models.sequences import as_positions
from reproduce.models.tools import Shape, dropped, register, rows_at

__all__ = ["Text"]

_CHARACTER_WIDTH = 25
FIRST_CHARACTERS = 10  # of a word, in the GA Reader and those built on it


@register
class WordEmbedding(keras.layers.Layer):
    """Vectors for a batch's distinct words (CAS equation 1): table rows, then the given vectors.

    `rows` [known] and `new_vectors` [new, width] give [known + new, width]. The blank has a
    weight of its own, so that it trains when the table is frozen.
    """

    def __init__(
        self, words: int, width: int, frozen: bool = False, l2: float = 0.0, **kwargs: Any
    ):
        super().__init__(**kwargs)
        self.width = width
        uniform = keras.initializers.RandomUniform
        self.table = self.add_weight(
            shape=(words, width),
            initializer=uniform(-0.1, 0.1),
            trainable=not frozen,
            regularizer=keras.regularizers.L2(l2) if l2 else None,
            name="table",
        )
        self.blank = self.add_weight(shape=(width,), initializer=uniform(-0.1, 0.1), name="blank")

    def compute_output_spec(self, rows: Tensor, new_vectors: Tensor) -> Tensor:
        return keras.KerasTensor((None, self.width))

    def call(self, rows: Tensor, new_vectors: Tensor) -> Tensor:
        is_blank = (rows == BLANK_ROW)[:, None]
        known = ops.where(is_blank, self.blank, rows_at(self.table.value, rows))
        return ops.concatenate([known, new_vectors], axis=0)


@register
class CharacterGRU(keras.layers.Layer):
    """A word from its characters (McR² section 5): [words, characters] to [words, units].

    The paper takes only the last forward state of its Bi-GRU, so the backward half is not built.
    """

    def __init__(self, units: int, width: int = _CHARACTER_WIDTH, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.embedding = keras.layers.Embedding(CHARACTERS, width, name="characters")
        self.gru = plain_gru(units, "forward")

    def build(self, characters_shape: Shape) -> None:
        self.embedding.build(characters_shape)
        self.gru.build((None, None, self.embedding.output_dim))

    def compute_output_spec(self, characters: Tensor) -> Tensor:
        return keras.KerasTensor((None, self.gru.units))

    def call(self, characters: Tensor) -> Tensor:
        characters = as_positions(characters)
        return state_at_end(read_forward(self.gru, self.embedding(characters)), characters > 0)


@register
class CharacterBiGRU(keras.layers.Layer):
    """The GA Reader's: a Bi-GRU over a word's first ten characters, and a linear map of its two
    final states. [words, characters] to [words, width].
    """

    def __init__(self, width: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.embedding = keras.layers.Embedding(CHARACTERS, _CHARACTER_WIDTH, name="characters")
        self.bigru, self.ends = BiGRU(_CHARACTER_WIDTH, name="bigru"), FinalStates()
        self.linear = keras.layers.Dense(width, name="linear")

    def build(self, characters_shape: Shape) -> None:
        self.embedding.build(characters_shape)
        self.bigru.build((None, None, _CHARACTER_WIDTH))
        self.linear.build((None, 2 * _CHARACTER_WIDTH))

    def compute_output_spec(self, characters: Tensor) -> Tensor:
        return keras.KerasTensor((None, self.linear.units))

    def call(self, characters: Tensor) -> Tensor:
        first = as_positions(characters)[:, :FIRST_CHARACTERS]
        return self.linear(self.ends(self.bigru(self.embedding(first), first > 0), first > 0))


@dataclass(frozen=True)
class Text:
    """An embedded document or query: vectors for its tokens, or a table and an index into it.

    Args:
        vectors: [batch, time, width]; or with `index`, a table [words, width].
        mask: [batch, time], true at real tokens.
        index: Optional [batch, time] rows of the table.

    Examples:
        >>> text = Text(keras.Input((None, 8)), keras.Input((None,), dtype="bool"))
        >>> text.read_by(BiGRU(16)).shape
        (None, None, 32)
    """

    vectors: Tensor
    mask: Tensor
    index: Tensor = None

    @property
    def tokens(self) -> Tensor:
        """[batch, time, width]."""
        if self.index is None:
            return self.vectors
        return ops.take(self.vectors, as_positions(self.index), axis=0)

    def read_by(self, bigru: Callable[..., Tensor]) -> Tensor:
        """Run a Bi-GRU or Bi-LSTM over the text: [batch, time, 2 * units]."""
        if self.index is None:
            return bigru(self.vectors, self.mask)
        return bigru(self.vectors, self.mask, index=self.index)


@dataclass
class Embed:
    """What an encoder calls for the document and the query, through one shared embedding."""

    inputs: Inputs
    words: int
    size: int
    frozen: bool = False
    dropout: float = 0.0
    l2: float = 0.0
    characters: int = 0
    spelled_both_ways: bool | None = None
    markers: str | None = None

    def __call__(self) -> tuple[Text, Text]:
        return self._texts

    @cached_property
    def table(self) -> Tensor:
        """A vector for each of the batch's distinct words."""
        inputs = self.inputs
        embedding = WordEmbedding(self.words, self.size, self.frozen, self.l2, name="embedding")
        table = embedding(inputs["word_rows"], inputs["new_vectors"])
        if not self.characters:
            return table
        spelling = CharacterBiGRU if self.spelled_both_ways else CharacterGRU
        spelled = spelling(self.characters, name="character_gru")(inputs["characters"])
        return ops.concatenate([table, spelled], axis=-1)

    @property
    def marker_numbers(self) -> Tensor:
        """[batch, options]."""
        if not self.markers:
            raise InputError("This reader's answers are markers: set model.embedding.markers.")
        return self.inputs[f"{self.markers}_markers"]

    @cached_property
    def _texts(self) -> tuple[Text, Text]:
        inputs = self.inputs
        table, places = self.table, [inputs["document"], inputs["query"]]
        if self.markers:
            mentions = [inputs["mentions"], inputs["query_mentions"]]
            table, *places = Markers(name="markers")(table, places, mentions, self.marker_numbers)

        def text(name: str, index: Tensor) -> Text:
            shared = Text(table, inputs[f"{name}_mask"], index)
            if not self.dropout:
                return shared
            # Dropout makes each token's vector its own, so words cannot share a projection.
            return Text(dropped(shared.tokens, self.dropout, f"{name}_embedding"), shared.mask)

        return text("document", places[0]), text("query", places[1])
