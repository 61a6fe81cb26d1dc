"""The Attentive and Impatient Readers (Hermann et al. 2015).

Their attention and g have as many units as one direction of the encoder.
"""

from typing import Any

import keras
from keras import ops

from reproduce.common.value_types import Positive
from reproduce.models.embedding import Embed
from reproduce.models.heads import Outputs
from reproduce.models.inputs import Inputs, Tensor
from reproduce.models.markers import marker_scores
from reproduce.models.recurrent import FinalStates
from reproduce.models.tools import Shape, log_attention, register, weighted


@register
class AdditiveAttention(keras.layers.Layer):
    """s = softmax(w · tanh(A D + B u)), for D [batch, m, width] and u [batch, width].

    Returns log s [batch, m], and r = Σ s D [batch, width].
    """

    def build(self, document_shape: Shape) -> None:
        self.width = width = document_shape[-1] or 0
        self.A, self.B = (self.add_weight((width, width // 2), name=name) for name in "AB")
        self.w = self.add_weight((width // 2, 1), name="w")

    def compute_output_spec(self, document: Tensor, *_: Tensor) -> tuple[Tensor, Tensor]:
        return keras.KerasTensor((None, None)), keras.KerasTensor((None, document.shape[-1]))

    def call(self, document: Tensor, u: Tensor, token_mask: Tensor) -> tuple[Tensor, Tensor]:
        s = self._attention(ops.matmul(document, self.A), ops.matmul(u, self.B), token_mask)
        return s, weighted(document, s)

    def _attention(self, keys: Tensor, asked: Tensor, token_mask: Tensor) -> Tensor:
        return log_attention(
            ops.matmul(ops.tanh(keys + asked[:, None, :]), self.w)[:, :, 0], token_mask
        )


@register
class ImpatientAttention(AdditiveAttention):
    """For each query token i, s = softmax(w · tanh(A D + R r + B Q_i)) and r = Σ s D + tanh(U r).

    Returns the last log s and r. The first r is learned. R and U are `scale` times their kernels:
    at full size, U soon holds r at ±1 whatever the document says.
    """

    def __init__(self, scale: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.scale = scale

    def build(self, document_shape: Shape) -> None:
        super().build(document_shape)
        self.R = self.add_weight((self.width, self.width // 2), name="R")
        self.U = self.add_weight((self.width, self.width), name="U")
        self.first = self.add_weight((self.width,), "zeros", name="first")

    def call(  # type: ignore[override]
        self, document: Tensor, query: Tensor, document_mask: Tensor, query_mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        keys, asked = ops.matmul(document, self.A), ops.matmul(query, self.B)

        def reread(i: Tensor, before: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
            r, scaled = before[1], self.scale * before[1]
            s = self._attention(keys, asked[:, i] + ops.matmul(scaled, self.R), document_mask)
            after = weighted(document, s) + ops.tanh(ops.matmul(scaled, self.U))
            token_mask = query_mask[:, i, None]
            return ops.where(token_mask, s, before[0]), ops.where(token_mask, after, r)

        start = ops.zeros_like(document[:, :, 0]), ops.zeros_like(document[:, 0]) + self.first
        s, r = ops.fori_loop(0, ops.shape(query)[1], reread, start)
        return s, r


def attentive(inputs: Inputs, document: Tensor, query: Tensor, embed: Embed) -> Outputs:
    """The Attentive Reader."""
    u = FinalStates(name="query_vector")(query, inputs["query_mask"])
    s, r = AdditiveAttention(name="attention")(document, u, inputs["document_mask"])
    return _answered(inputs, embed, r, u) | {"attention": s}


def impatient(
    inputs: Inputs, document: Tensor, query: Tensor, embed: Embed, scale: Positive
) -> Outputs:
    """The Impatient Reader."""
    masks = inputs["document_mask"], inputs["query_mask"]
    s, r = ImpatientAttention(scale, name="attention")(document, query, *masks)
    u = FinalStates(name="query_vector")(query, inputs["query_mask"])
    return _answered(inputs, embed, r, u) | {"attention": s}


def _answered(inputs: Inputs, embed: Embed, r: Tensor, u: Tensor) -> Outputs:
    """g = tanh(C r + E u), and the marker head."""
    dense = keras.layers.Dense(r.shape[-1] // 2, "tanh", use_bias=False, name="g")
    return marker_scores(
        dense(ops.concatenate([r, u], -1)), embed.marker_numbers, inputs["mentions"]
    )
