"""Candidates as numbered markers (Hermann et al. 2015), so that a reader can name unseen words."""

from typing import Any

import keras
from keras import ops

from reproduce.datasets.features.markers import MARKERS
from reproduce.models.inputs import Tensor
from reproduce.models.tools import Shape, log_attention, masked, products, register


@register
class Markers(keras.layers.Layer):
    """Puts a trained vector for each marker before the word table [words, width], and points every
    mention of an option at its marker.

    `places` [batch, tokens] and `mentions` [batch, options, tokens] are lists, with one for each
    text. `numbers` is [batch, options]. Returns the new table, and each text's places in it.
    """

    def build(self, table_shape: Shape, **_: Any) -> None:
        initializer = keras.initializers.RandomUniform(-0.5, 0.5)
        self.vectors = self.add_weight((MARKERS, table_shape[-1]), initializer, name="markers")

    def compute_output_spec(self, table: Tensor, places: list[Tensor], *_: Tensor) -> list[Tensor]:
        return [keras.KerasTensor(one.shape, one.dtype) for one in (table, *places)]

    def call(
        self, table: Tensor, places: list[Tensor], mentions: list[Tensor], numbers: Tensor
    ) -> list[Tensor]:
        marked = (ops.max(masked(numbers[:, :, None], one, -1), axis=1) for one in mentions)
        pairs = zip(marked, places, strict=True)
        moved = [ops.where(number >= 0, number, place + MARKERS) for number, place in pairs]
        return [ops.concatenate([self.vectors, table], axis=0), *moved]


@register
class MarkerScores(keras.layers.Layer):
    """The marker head: g [batch, width] to log softmax(W_c · g) [batch, options], over the markers
    that the document has.
    """

    def build(self, summary_shape: Shape) -> None:
        initializer = keras.initializers.RandomUniform(-0.01, 0.01)
        self.kernel = self.add_weight((MARKERS, summary_shape[-1]), initializer, name="kernel")

    def call(self, summary: Tensor, numbers: Tensor, mentions: Tensor) -> Tensor:
        scores = products(ops.take(self.kernel, numbers, axis=0), summary)
        return log_attention(scores, ops.any(mentions, axis=-1))


def marker_scores(summary: Tensor, numbers: Tensor, mentions: Tensor) -> dict[str, Tensor]:
    return {"scores": MarkerScores(name="marker_scores")(summary, numbers, mentions)}
