"""The fine-grained gate (Yang et al. 2017): the GA Reader with two other gates."""

from collections.abc import Sequence
from typing import Any

import keras
from keras import ops

from reproduce.common.value_types import Count, Share
from reproduce.datasets.features.tags import BINS, TAGS
from reproduce.models import paths
from reproduce.models.embedding import FIRST_CHARACTERS, CharacterGRU, Embed, Text
from reproduce.models.encoders import in_hops
from reproduce.models.inputs import Inputs, Tensor
from reproduce.models.sequences import lengths
from reproduce.models.tools import Shape, dropped, masked, register

_CHARACTER_WIDTH = 32


@register
class WordOrSpelling(keras.layers.Layer):
    """g c + (1 - g) e with g = σ(W [v; e] + b), for each token. With `keep_tags`, v is appended.

    e and c are [batch, time, width]. v is one-hot, of `tags` [batch, time, 2] and `bins`.
    """

    def __init__(self, keep_tags: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.keep_tags = keep_tags

    def build(self, e_shape: Shape) -> None:
        width = e_shape[-1] or 0
        self.W = self.add_weight((sum(TAGS) + BINS + width, width), name="W")
        self.b = self.add_weight((width,), "zeros", name="b")

    def call(self, e: Tensor, c: Tensor, tags: Tensor, bins: Tensor) -> Tensor:
        kinds = (tags[..., 0], TAGS[0]), (tags[..., 1], TAGS[1]), (bins, BINS)
        v = ops.concatenate([ops.one_hot(*kind) for kind in kinds], axis=-1)
        g = ops.sigmoid(ops.matmul(ops.concatenate([v, e], axis=-1), self.W) + self.b)
        token = e + g * (c - e)
        return ops.concatenate([token, v], axis=-1) if self.keep_tags else token


@register
class ElementwiseGate(keras.layers.Layer):
    """X_i = Σ_j softmax_j(w · I_ij + β same_ij) I_ij, where I_ij = tanh(D_i ⊙ Q_j).

    With `query_term`, w' · Q_j joins the logit. `same` is [batch, m, n]. I is made for one question
    at a time, and made again for the gradient, so that a batch's is never held.
    """

    def __init__(self, query_term: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.query_term = query_term

    def build(self, document_shape: Shape) -> None:
        self.w = self.add_weight((document_shape[-1], 1), name="w")
        self.beta = self.add_weight((), "ones", name="beta")
        if self.query_term:
            self.w_query = self.add_weight((document_shape[-1], 1), name="w_query")

    def compute_output_spec(self, document: Tensor, *_: Tensor) -> Tensor:
        return keras.KerasTensor(document.shape)

    def call(self, document: Tensor, query: Tensor, same: Tensor, query_mask: Tensor) -> Tensor:
        prior = self.beta * ops.cast(same, "float32")
        if self.query_term:
            prior += ops.matmul(query, self.w_query)[:, None, :, 0]
        prior, w = masked(prior, query_mask[:, None, :]), ops.convert_to_tensor(self.w)
        counts = lengths(query_mask)[:, 0]

        def one(given: Sequence[Tensor]) -> Tensor:
            d, q, logits, m = given
            return keras.remat(_gated)(d, q[:m], logits[:, :m], w)

        if paths.on_torch():
            return ops.stack([*map(one, zip(document, query, prior, counts, strict=True))])
        import tensorflow as tf

        given = [document, query, prior, counts]
        return tf.map_fn(one, given, fn_output_signature=tf.float32, parallel_iterations=1)


def _gated(d: Tensor, q: Tensor, prior: Tensor, w: Tensor) -> Tensor:
    pairs = ops.tanh(d[:, None, :] * q[None, :, :])  # [n, m, width]
    logits = ops.matmul(ops.reshape(pairs, (-1, pairs.shape[-1])), w)
    weights = ops.softmax(ops.reshape(logits, ops.shape(prior)) + prior, axis=-1)
    return ops.matmul(weights[:, None, :], pairs)[:, 0]


def fine_grained(
    inputs: Inputs,
    embed: Embed,
    hidden: Count,
    hops: Count = 2,
    dropout: Share = 0.0,
    keep_tags: bool = True,
    query_term: bool = True,
    lemmas: bool = True,
) -> tuple[Tensor, Tensor]:
    """The character GRU is as wide as the word vectors, unless they are wider than `hidden`: then
    it has `hidden` units and a linear map. Without `lemmas`, only equal words are the same.
    """
    table, width = embed.table, embed.table.shape[-1]
    spelling = CharacterGRU(min(width, hidden), _CHARACTER_WIDTH, name="spelling")
    spelled = spelling(inputs["characters"][:, :FIRST_CHARACTERS])
    if width > hidden:
        spelled = keras.layers.Dense(width, name="spelling_map")(spelled)
    choose = WordOrSpelling(keep_tags, name="word_or_spelling")

    def text(name: str) -> Text:
        e, c, bins = (
            ops.take(x, inputs[name], 0) for x in (table, spelled, inputs["frequency_bins"])
        )
        tokens = choose(e, c, inputs[f"{name}_tags"], bins)
        return Text(dropped(tokens, embed.dropout, f"{name}_embedding"), inputs[f"{name}_mask"])

    def gate(name: str, d: Tensor, q: Tensor) -> Tensor:
        same = inputs["same_lemma" if lemmas else "same_word"]
        return ElementwiseGate(query_term, name=name)(d, q, same, inputs["query_mask"])

    return in_hops(
        inputs, text("document"), text("query"), gate, hidden, hops, False, dropout, True
    )
