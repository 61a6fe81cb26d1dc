"""Layers in which document and query read each other (McR² section 3, GA Reader).

`document` is [batch, m, width] and `query` [batch, n, width]. Masks are true at real tokens,
and padding is never attended to.
"""

from typing import Any

import keras
from keras import ops

from reproduce.models._layer import NEVER, Shape, attend, dot, hide, register
from reproduce.models.inputs import Tensor

__all__ = ["BidirectionalMatching", "GatedAttention", "SelfMatching"]


@register
class BidirectionalMatching(keras.layers.Layer):
    """McR² equations 1 to 3: G = [p; o; p * o; p * q], of shape [batch, m, 4 * width]."""

    def call(
        self, document: Tensor, query: Tensor, document_real: Tensor, query_real: Tensor
    ) -> Tensor:
        alpha = dot(document, query)  # [batch, m, n]
        attended = attend(alpha, query, query_real)  # equation 1
        eta = ops.max(hide(alpha, query_real[:, None, :]), axis=-1)  # equation 2
        summary = attend(eta[:, None, :], document, document_real)  # equation 3
        return ops.concatenate([document, attended, document * attended, document * summary], -1)


@register
class SelfMatching(keras.layers.Layer):
    """McR² section 3.3, up to its Bi-GRU: [V; softmax(V Vᵀ) V], of shape [batch, m, 2 * width].

    `gate` multiplies that by R-Net's sigmoid gate. `mask_diagonal` keeps a token from attending
    to itself, unless it is the only one.
    """

    def __init__(self, gate: bool = False, mask_diagonal: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.gate, self.mask_diagonal = gate, mask_diagonal

    def build(self, document_shape: Shape) -> None:
        if self.gate:
            width = 2 * (document_shape[-1] or 0)
            self.gate_kernel = self.add_weight(shape=(width, width), name="gate_kernel")

    def call(self, document: Tensor, real: Tensor) -> Tensor:
        scores = dot(document, document)
        if self.mask_diagonal:
            steps = ops.arange(ops.shape(document)[1])
            scores = scores + ops.where(ops.equal(steps[:, None], steps[None, :]), NEVER / 2, 0.0)
        joined = ops.concatenate([document, attend(scores, document, real)], axis=-1)
        return joined * ops.sigmoid(ops.matmul(joined, self.gate_kernel)) if self.gate else joined


@register
class GatedAttention(keras.layers.Layer):
    """Each of `states` times its attention-weighted average of `other`; the shape stays.

    With the query as `states` this is McR² equations 4 to 6; with the document, GA Reader's gate.
    """

    def call(self, states: Tensor, other: Tensor, other_real: Tensor) -> Tensor:
        return states * attend(dot(states, other), other, other_real)
