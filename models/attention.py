"""Attention over the document, and its sum for each word. All of it stays in log space.

`document` is [batch, m, width] and `query` [batch, n, width]. Masks are true at real tokens;
padding gets no attention and gives none. As in the McR² paper, a document has m tokens, a query n,
and a question k options; the CAS paper has m and n the other way round.
"""

from typing import Any

import keras
from keras import ops

from reproduce.models.inputs import Tensor
from reproduce.models.tools import dot, log_attention, masked, register

__all__ = ["AttentionOverAttention", "AttentionSum", "ConsensusAttention", "DotAttention"]

MERGES = ("avg", "sum", "max")
READINGS = ("attentions", "scores", "printed")


@register
class DotAttention(keras.layers.Layer):
    """The AS Reader's attention: the log softmax of each state's dot product with one query vector.

    Call arguments:
        document: [batch, m, width], a state for each token.
        query_vector: [batch, width].
        document_mask: [batch, m], true at real tokens.

    Returns:
        The log attention [batch, m].

    Examples:
        >>> document = np.array([[[1.0], [1.0], [9.0]]], "float32")
        >>> mask = np.array([[True, True, False]])
        >>> attention = DotAttention()(document, np.ones((1, 1), "float32"), mask)
        >>> np.exp(attention).round(2).tolist()
        [[0.5, 0.5, 0.0]]
    """

    def call(self, document: Tensor, query_vector: Tensor, document_mask: Tensor) -> Tensor:
        return log_attention(dot(query_vector[:, None, :], document)[:, 0], document_mask)


@register
class ConsensusAttention(keras.layers.Layer):
    """CAS equations 5 to 7: each query word attends over the document, and the attentions merge.

    Args:
        merge: "avg", "sum" or "max", over the query words.
        reading: How equation 7 is taken. "attentions" merges the attentions and divides by their
            total. "scores" merges the dot products before one softmax. "printed" applies a second
            softmax to the merged attentions.

    Call arguments:
        document: [batch, m, width], a state for each token.
        query: [batch, n, width], likewise.
        document_mask: [batch, m], true at real tokens.
        query_mask: [batch, n], likewise.

    Returns:
        The log consensus [batch, m], and each query word's log attention [batch, n, m].

    Examples:
        >>> document, query = keras.Input((None, 8)), keras.Input((None, 8))
        >>> document_mask, query_mask = (keras.Input((None,), dtype="bool") for _ in "dq")
        >>> layer = ConsensusAttention(merge="max")
        >>> [one.shape for one in layer(document, query, document_mask, query_mask)]
        [(None, None), (None, None, None)]
    """

    def __init__(self, merge: str = "avg", reading: str = "attentions", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if merge not in MERGES or reading not in READINGS:
            raise ValueError(f"merge is one of {MERGES}, and reading one of {READINGS}")
        self.merge, self.reading = merge, reading

    def call(
        self, document: Tensor, query: Tensor, document_mask: Tensor, query_mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        scores = dot(query, document)  # [batch, n, m]
        each = log_attention(scores, document_mask[:, None, :])  # equation 5
        token_mask = query_mask[:, :, None]
        if self.reading == "scores":
            merged = self._merge(scores, token_mask)
        elif self.reading == "printed":
            merged = self._merge(ops.exp(each), token_mask)
        else:
            # A softmax of logs divides by the total, and so cancels avg's 1/n: avg equals sum.
            reduce = ops.max if self.merge == "max" else ops.logsumexp
            merged = reduce(masked(each, token_mask), axis=1)
        return log_attention(merged, document_mask), each

    def _merge(self, values: Tensor, token_mask: Tensor) -> Tensor:
        if self.merge == "max":
            return ops.max(masked(values, token_mask), axis=1)
        weights = ops.cast(token_mask, values.dtype)
        total = ops.sum(values * weights, axis=1)
        return total / ops.sum(weights, axis=1) if self.merge == "avg" else total


@register
class AttentionOverAttention(keras.layers.Layer):
    """The AoA Reader: each query word's attention, weighted by the mean attention to that word.

    Call arguments:
        document: [batch, m, width], a state for each token.
        query: [batch, n, width], likewise.
        document_mask: [batch, m], true at real tokens.
        query_mask: [batch, n], likewise.

    Returns:
        The same two tensors as `ConsensusAttention`.

    Examples:
        >>> document, query = keras.Input((None, 8)), keras.Input((None, 8))
        >>> document_mask, query_mask = (keras.Input((None,), dtype="bool") for _ in "dq")
        >>> attention, _ = AttentionOverAttention()(document, query, document_mask, query_mask)
        >>> attention.shape
        (None, None)
    """

    def call(
        self, document: Tensor, query: Tensor, document_mask: Tensor, query_mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        scores = dot(query, document)  # [batch, n, m]
        in_document, in_query = document_mask[:, None, :], query_mask[:, :, None]
        alpha = log_attention(scores, in_document)
        beta = ops.log_softmax(masked(scores, in_query), axis=1)
        # The mean's 1/m is supplied by the final normalisation.
        weights = ops.logsumexp(masked(beta, in_document), axis=2, keepdims=True)
        merged = ops.logsumexp(masked(alpha + weights, in_query), axis=1)
        return log_attention(merged, document_mask), alpha


@register
class AttentionSum(keras.layers.Layer):
    """CAS equation 8: an option's probability is the sum of the attention on its mentions.

    An option with no mention, padding included, has probability zero.

    Args:
        renormalise: Whether the probabilities sum to one over the options, as in the GA Reader.

    Call arguments:
        log_attention: [batch, m].
        mentions: [batch, k, m], true where an option stands in the document.

    Returns:
        The log probabilities [batch, k].

    Examples:
        >>> attention = np.log(np.array([[0.25, 0.5, 0.25]], "float32"))
        >>> mentions = np.array([[[True, True, False], [False, False, True]]])
        >>> np.exp(AttentionSum()(attention, mentions)).round(2).tolist()
        [[0.75, 0.25]]
    """

    def __init__(self, renormalise: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.renormalise = renormalise

    def call(self, log_attention: Tensor, mentions: Tensor) -> Tensor:
        summed = ops.logsumexp(masked(log_attention[:, None, :], mentions), axis=-1)
        return ops.log_softmax(summed, axis=-1) if self.renormalise else summed


def sums_attention(model: keras.Model) -> bool:
    """Whether a reader's `scores` are an `AttentionSum` of its `attention`, and nothing else."""
    scores, attention = model.output["scores"], model.output.get("attention")
    sums = (layer for layer in model.layers if type(layer) is AttentionSum)
    return any(layer.output is scores and layer.input[0] is attention for layer in sums)
