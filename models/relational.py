"""Multi-choice relational reasoning (McR² section 4), for k candidates."""

from typing import Any

import keras
from keras import ops

from reproduce.models.inputs import Tensor
from reproduce.models.recurrent import state_at
from reproduce.models.tools import Shape, masked, register

__all__ = ["Aggregate", "Compare", "Infer", "RelationalReasoning"]


@register
class Aggregate(keras.layers.Layer):
    """Equation 7: a candidate's vector is the sum of the states at its mentions.

    Call arguments:
        document: [batch, m, width], a state for each token.
        mentions: [batch, k, m], true where a candidate stands in the document.

    Returns:
        The candidates' vectors [batch, k, width].

    Examples:
        >>> document = np.array([[[1.0], [2.0], [4.0]]], "float32")
        >>> np.array(Aggregate()(document, np.array([[[True, False, True]]]))).tolist()
        [[[5.0]]]
    """

    def call(self, document: Tensor, mentions: Tensor) -> Tensor:
        return ops.matmul(ops.cast(mentions, document.dtype), document)


@register
class Compare(keras.layers.Layer):
    """Equation 8: g([t_i; t_j; u]) for every pair, [batch, k, k, units]. g is two ReLU layers.

    The first layer's product splits in three, so the k² joined vectors are never built.

    Args:
        units: The width of g.

    Call arguments:
        candidates: t, of shape [batch, k, width].
        cloze: u, the query's state at the blank, of shape [batch, width].

    Examples:
        >>> Compare(units=16)(keras.Input((10, 8)), keras.Input((8,))).shape
        (None, 10, 10, 16)
    """

    def __init__(self, units: int = 256, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units

    def build(self, candidates_shape: Shape) -> None:
        units, width = self.units, candidates_shape[-1] or 0
        self.first = self.add_weight(shape=(3 * width, units), name="first")
        self.first_bias = self.add_weight(shape=(units,), initializer="zeros", name="first_bias")
        self.second = self.add_weight(shape=(units, units), name="second")
        self.second_bias = self.add_weight(shape=(units,), initializer="zeros", name="second_bias")

    def call(self, candidates: Tensor, cloze: Tensor) -> Tensor:
        for_own, for_other, for_cloze = ops.split(self.first, 3, axis=0)
        own = ops.matmul(candidates, for_own)[:, :, None, :]
        other = ops.matmul(candidates, for_other)[:, None, :, :]
        asked = (ops.matmul(cloze, for_cloze) + self.first_bias)[:, None, None, :]
        hidden = ops.relu(own + asked + other)
        return ops.relu(ops.einsum("bijw,wu->biju", hidden, self.second) + self.second_bias)


@register
class Infer(keras.layers.Layer):
    """Equation 9 and its softmax. Returns log P [batch, k] and supporting scores [batch, k, k].

    f is linear, so candidate i's score is the sum of row i of the supporting scores (section
    6.6). The sum includes j = i. Padded candidates give no support and get no probability.

    f's weights are `scale` times the kernel. f can express the same, but it starts smaller and
    moves more slowly, as it must to learn: its input is a sum over every mention and every rival.

    Args:
        scale: The factor on f's kernel.

    Call arguments:
        comparisons: [batch, k, k, units], from `Compare`.
        option_mask: [batch, k], true at real candidates.

    Examples:
        >>> comparisons = np.ones((1, 3, 3, 4), "float32")
        >>> scores, _ = Infer()(comparisons, np.array([[True, True, False]]))
        >>> np.exp(scores).round(2).tolist()
        [[0.5, 0.5, 0.0]]
    """

    def __init__(self, scale: float = 0.05, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.scale = scale

    def build(self, comparisons_shape: Shape) -> None:
        self.kernel = self.add_weight(shape=(comparisons_shape[-1], 1), name="kernel")

    def call(self, comparisons: Tensor, option_mask: Tensor) -> tuple[Tensor, Tensor]:
        f = self.scale * ops.convert_to_tensor(self.kernel)
        support = ops.einsum("biju,uo->bijo", comparisons, f)[..., 0]
        support = masked(support, option_mask[:, None, :], 0.0)
        return ops.log_softmax(masked(ops.sum(support, axis=-1), option_mask), axis=-1), support


@register
class RelationalReasoning(keras.layers.Layer):
    """McR²'s head (equations 7 to 9): `Aggregate`, `Compare` and `Infer`, one after another.

    Args:
        units: The width of g, the network that compares two candidates.
        scale: See `Infer`.
        dropout: On the candidates' vectors and on the blank's.

    Call arguments:
        document: [batch, m, width], a state for each token.
        query: [batch, n, width], likewise.
        blank: [batch], the blank's position in the query.
        mentions: [batch, k, m], true where a candidate stands in the document.
        option_mask: [batch, k], true at real candidates.

    Returns the log probabilities [batch, k], and the supporting scores [batch, k, k].

    Examples:
        >>> document, query = keras.Input((None, 8)), keras.Input((None, 8))
        >>> blank = keras.Input((), dtype="int32")
        >>> mentions = keras.Input((10, None), dtype="bool")
        >>> option_mask = keras.Input((10,), dtype="bool")
        >>> scores, support = RelationalReasoning()(document, query, blank, mentions, option_mask)
        >>> scores.shape, support.shape
        ((None, 10), (None, 10, 10))
    """

    def __init__(
        self, units: int = 256, scale: float = 0.05, dropout: float = 0.0, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.aggregate = Aggregate(name="aggregate")
        self.dropouts = [
            keras.layers.Dropout(dropout, name=f"{name}_dropout")
            for name in ("candidates", "cloze")
            if dropout
        ]
        self.compare = Compare(units, name="compare")
        self.infer = Infer(scale, name="infer")

    def build(self, document_shape: Shape) -> None:
        self.compare.build((None, None, document_shape[-1]))
        self.infer.build((None, None, None, self.compare.units))

    def call(
        self,
        document: Tensor,
        query: Tensor,
        blank: Tensor,
        mentions: Tensor,
        option_mask: Tensor,
        training: bool = False,
    ) -> tuple[Tensor, Tensor]:
        candidates = self.aggregate(document, mentions)
        cloze = state_at(query, blank)
        if self.dropouts:
            candidates = self.dropouts[0](candidates, training=training)
            cloze = self.dropouts[1](cloze, training=training)
        return self.infer(self.compare(candidates, cloze), option_mask)
