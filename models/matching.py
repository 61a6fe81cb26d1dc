"""Layers in which document and query read each other (McR² section 3, GA Reader).

`document` is [batch, m, width] and `query` [batch, n, width]. Masks are true at real tokens,
and padding is never attended to.
"""

from typing import Any

import keras
from keras import ops

from reproduce.models import paths
from reproduce.models.inputs import Tensor
from reproduce.models.recurrent import BiGRU
from reproduce.models.tools import (
    NEVER,
    Shape,
    attend,
    dot,
    masked,
    masked_softmax,
    operand,
    register,
)

__all__ = ["BidirectionalMatching", "GatedAttention", "MatchingGRU", "SelfMatching"]


@register
class BidirectionalMatching(keras.layers.Layer):
    """McR² equations 1 to 3, joined as G = [p; o; p * o; p * q].

    p is a document state, o what it attends to in the query, and q a summary of the document.

    Call arguments:
        document: [batch, m, width], a state for each token.
        query: [batch, n, width], likewise.
        document_mask: [batch, m], true at real tokens.
        query_mask: [batch, n], likewise.

    Returns:
        G, of shape [batch, m, 4 * width].

    Examples:
        >>> document, query = keras.Input((None, 8)), keras.Input((None, 8))
        >>> document_mask, query_mask = (keras.Input((None,), dtype="bool") for _ in "dq")
        >>> BidirectionalMatching()(document, query, document_mask, query_mask).shape
        (None, None, 32)
    """

    def call(
        self, document: Tensor, query: Tensor, document_mask: Tensor, query_mask: Tensor
    ) -> Tensor:
        return _joined(document, query, *_match(document, query, document_mask, query_mask))


def _match(p: Tensor, u: Tensor, p_mask: Tensor, u_mask: Tensor) -> tuple[Tensor, Tensor]:
    """Each document token's attention over the query, and the document's summary q."""
    alpha = dot(p, u)  # [batch, m, n]
    eta = ops.max(masked(alpha, u_mask[:, None, :]), axis=-1)  # equation 2
    return masked_softmax(alpha, u_mask), attend(eta[:, None, :], p, p_mask)  # equation 3


def _joined(p: Tensor, u: Tensor, attention: Tensor, q: Tensor, *extra: Tensor) -> Tensor:
    o = ops.matmul(attention, u)  # equation 1
    return ops.concatenate([p, o, p * o, p * q, *extra], axis=-1)


@register
class MatchingGRU(BiGRU):
    """`BidirectionalMatching`, then a `BiGRU`, with the same weights and result as those two.

    Args:
        units: The size of each direction.

    Call arguments:
        document: [batch, m, width], a state for each token.
        query: [batch, n, width], likewise.
        document_mask: [batch, m], true at real tokens.
        query_mask: [batch, n], likewise.
        features: Optional [batch, m, any], which is joined to G.

    Returns:
        The states [batch, m, 2 * units].

    Examples:
        >>> document, query = keras.Input((None, 8)), keras.Input((None, 8))
        >>> document_mask, query_mask = (keras.Input((None,), dtype="bool") for _ in "dq")
        >>> MatchingGRU(5)(document, query, document_mask, query_mask).shape
        (None, None, 10)
    """

    def build(self, document_shape: Shape, features_shape: Shape | None = None) -> None:
        more = features_shape[-1] if features_shape else 0
        super().build((None, None, 4 * (document_shape[-1] or 0) + (more or 0)))

    def compute_output_spec(self, *arguments: Tensor, **_: Tensor) -> Tensor:
        return keras.KerasTensor((*arguments[0].shape[:2], 2 * self.units))

    def call(  # type: ignore[override]
        self,
        document: Tensor,
        query: Tensor,
        document_mask: Tensor,
        query_mask: Tensor,
        features: Tensor = None,
        training: bool = False,
    ) -> Tensor:
        matched = (document, query, *_match(document, query, document_mask, query_mask))
        if not paths.tuned_path_applies():
            extra = [] if features is None else [features]
            return super().call(_joined(*matched, *extra), document_mask)
        from reproduce.models.fast_gru import bigru, matching

        project = matching.projection(*matched, features)
        firsts = self._first_states(document_mask, None)
        states = bigru.projected_bigru(self._cells, project, None, document_mask, firsts, training)
        return ops.concatenate(states, axis=-1)


@register
class SelfMatching(keras.layers.Layer):
    """McR² section 3.3, up to its Bi-GRU: [V; softmax(V Vᵀ) V].

    Args:
        gate: Whether to multiply the result by R-Net's sigmoid gate.
        mask_diagonal: Whether to keep a token from attending to itself, unless it is the only one.

    Call arguments:
        document: V, of shape [batch, m, width].
        token_mask: [batch, m], true at real tokens.

    Returns:
        A tensor of shape [batch, m, 2 * width].

    Examples:
        >>> document = np.array([[[1.0], [2.0]]], "float32")
        >>> matched = SelfMatching(mask_diagonal=True)(document, np.array([[True, True]]))
        >>> np.array(matched).tolist()
        [[[1.0, 2.0], [2.0, 1.0]]]
    """

    def __init__(self, gate: bool = False, mask_diagonal: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.gate, self.mask_diagonal = gate, mask_diagonal

    def build(self, document_shape: Shape) -> None:
        if self.gate:
            width = 2 * (document_shape[-1] or 0)
            self.gate_kernel = self.add_weight(shape=(width, width), name="gate_kernel")

    def call(self, document: Tensor, token_mask: Tensor) -> Tensor:
        v = operand(document)
        scores = dot(v, v)
        if self.mask_diagonal:
            scores = scores + operand(ops.eye(ops.shape(v)[1]) * (NEVER / 2))
        attended = ops.cast(attend(scores, v, token_mask), document.dtype)
        joined = ops.concatenate([document, attended], axis=-1)
        return joined * ops.sigmoid(ops.matmul(joined, self.gate_kernel)) if self.gate else joined


@register
class GatedAttention(keras.layers.Layer):
    """Each of `states` times its attention-weighted average of `other`; the shape stays.

    With the query as `states` this is McR² equations 4 to 6; with the document, GA Reader's gate.

    Call arguments:
        states: [batch, i, width].
        other: [batch, j, width].
        other_mask: [batch, j], true at real tokens.

    Examples:
        >>> states, other = np.array([[[[2.0]]], [[[3.0]]]], "float32")
        >>> np.array(GatedAttention()(states, other, np.array([[True]]))).tolist()
        [[[6.0]]]
    """

    def call(self, states: Tensor, other: Tensor, other_mask: Tensor) -> Tensor:
        return states * attend(dot(states, other), other, other_mask)
