"""The Memory Network with window memories and self-supervision (Hill et al. 2016)."""

from typing import Any

import keras
from keras import ops

from reproduce.common.errors import InputError
from reproduce.common.value_types import Count
from reproduce.models.embedding import Embed, Text
from reproduce.models.heads import Outputs, pointer_sum
from reproduce.models.inputs import Inputs, Tensor
from reproduce.models.losses import Tensors
from reproduce.models.recurrent import StateAt, state_at
from reproduce.models.sequences import shifted
from reproduce.models.tools import log_attention, masked, products, register

_OFFSETS = range(-2, 3)


@register
class Windows(keras.layers.Layer):
    """c = Σ_j E_j[token at offset j], for j from -2 to 2. Each E_j is a fifth of the columns:
    [batch, time, 5 * width] to [batch, time, width]. Past either end stands zero.
    """

    def call(self, vectors: Tensor, token_mask: Tensor) -> Tensor:
        tables = ops.split(masked(vectors, token_mask[:, :, None], 0.0), len(_OFFSETS), axis=-1)
        return sum(map(shifted, tables, _OFFSETS))


@register
class MemoryAttention(keras.layers.Layer):
    """log softmax(c · q + γ t) over the candidates' mentions [batch, m]. t is a memory's place
    among them, scaled to (0, 1].
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.gamma = self.add_weight((), "zeros", name="gamma")

    def call(self, windows: Tensor, q: Tensor, mentions: Tensor) -> Tensor:
        is_memory = ops.any(mentions, axis=1)
        counts = ops.cumsum(ops.cast(is_memory, "float32"), axis=1)
        total = counts[:, -1:]
        t = counts / masked(total, total > 0, 1.0)
        return log_attention(products(windows, q) + self.gamma * t, is_memory)


def windows(inputs: Inputs, embed: Embed, hidden: Count | None = None) -> tuple[Tensor, Tensor]:
    """The embedding holds the five tables side by side. With `hidden`, each table is instead a
    learned map of the word vectors to 2 * `hidden` numbers, which lets them be pretrained.
    """
    texts, layer = embed(), Windows(name="windows")
    width = texts[0].vectors.shape[-1]
    if not hidden and width % len(_OFFSETS):
        raise InputError(f"MemNN's embedding is five tables, and {width} is no multiple of five.")
    maps = hidden and keras.layers.Dense(2 * hidden * len(_OFFSETS), use_bias=False, name="tables")

    def read(vectors: Tensor, token_mask: Tensor, index: Tensor = None) -> Tensor:
        vectors = maps(vectors) if maps else vectors
        return layer(Text(vectors, token_mask, index).tokens, token_mask)

    return texts[0].read_by(read), texts[1].read_by(read)


def memories(inputs: Inputs, document: Tensor, query: Tensor) -> Outputs:
    """The query is the window around its blank."""
    q = StateAt(name="query_vector")(query, inputs["blank"])
    return pointer_sum(inputs, MemoryAttention(name="memories")(document, q, inputs["mentions"]))


def self_supervision(outputs: Tensors, batch: Tensors) -> Tensor:
    """The cross-entropy of the answer's best memory against the other candidates' memories, and
    zero where it already outscores them all.
    """
    scores = outputs["attention"]
    own = state_at(ops.cast(batch["mentions"], "float32"), batch["answer"]) > 0
    target, rivals = ops.max(masked(scores, own), axis=1), masked(scores, ops.logical_not(own))
    cost = ops.logsumexp(ops.concatenate([target[:, None], rivals], axis=1), axis=1) - target
    return masked(cost, ops.max(rivals, axis=1) >= target, 0.0)
