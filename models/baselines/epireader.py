"""EpiReader (Trischler et al. 2016): an AS Reader proposes words, and a Reasoner ranks them."""

from typing import Any

import keras
from keras import ops

from reproduce.common.value_types import Amount, Count
from reproduce.models.embedding import Embed
from reproduce.models.heads import Outputs, attention_sum
from reproduce.models.inputs import Inputs, Tensor
from reproduce.models.losses import Tensors, answer_loss
from reproduce.models.recurrent import plain_gru, read_forward, state_at
from reproduce.models.sequences import as_positions, is_at, positions, shifted
from reproduce.models.tools import NEVER, Shape, dot, log_attention, masked, register

_OFFSETS = (-1, 0, 1)  # the convolutions' width is three


def _convolved(projected: Tensor, groups: Tensor) -> Tensor:
    """Adds up each offset's third of `projected` [batch, time, k, 3 * filters], but never across
    two `groups` [batch, time]. Those are numbered from 1, and padding is 0.
    """
    parts = zip(ops.split(projected, len(_OFFSETS), axis=-1), _OFFSETS, strict=True)
    return sum(
        masked(shifted(part, j), ops.equal(shifted(groups, j), groups)[:, :, None, None], 0.0)
        for part, j in parts
    )


@register
class Reasoner(keras.layers.Layer):
    """How well the document entails the query with each option in its blank: y [batch, k].

    It scores every option and not only the proposed ones, so that it needs no sight of the answer.
    """

    def __init__(self, filters: int, units: int, l2: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.filters, self.l2, self.gru = filters, l2, plain_gru(units, "gru")

    def build(self, document_shape: Shape) -> None:
        width, filters, taps = document_shape[-1], self.filters, len(_OFFSETS) * self.filters
        penalty = keras.regularizers.L2(self.l2)

        def matrix(name: str, *shape: int | None) -> Tensor:
            return self.add_weight(shape, regularizer=penalty, name=name)

        self.for_words, self.for_matches = matrix("words", width, taps), matrix("matches", 2, taps)
        self.for_hypothesis = matrix("hypothesis", width, taps)
        self.R, self.out = matrix("R", filters, filters), matrix("out", self.gru.units, 1)
        self.biases = self.add_weight((2, filters), "zeros", name="biases")
        self.gru.cell.kernel_regularizer = self.gru.cell.recurrent_regularizer = penalty
        self.gru.build((None, None, 2 * filters + 1))

    def compute_output_spec(self, *_: Tensor) -> Tensor:
        return keras.KerasTensor((None, None))

    def call(
        self,
        document: Tensor,
        query: Tensor,
        document_mask: Tensor,
        query_mask: Tensor,
        sentences: Tensor,
        blank: Tensor,
        mentions: Tensor,
    ) -> Tensor:
        mentions = ops.cast(mentions, "float32")
        counts = ops.sum(mentions, axis=2, keepdims=True)
        words = ops.matmul(mentions, document) / masked(counts, counts > 0, 1.0)
        sentences = masked(as_positions(sentences) + 1, document_mask, 0)
        a = self._sentences(document, query, query_mask, sentences, words)  # [batch, k, i, filters]
        b = self._hypotheses(query, query_mask, blank, words)[:, :, None, :]
        similarity = ops.sum(ops.matmul(a, self.R) * b, axis=-1, keepdims=True)
        x = ops.concatenate([similarity, a, b + ops.zeros_like(a)], axis=-1)
        batch, options, count = ops.shape(x)[:3]
        states = read_forward(
            self.gru, ops.reshape(x, (batch * options, count, 2 * self.filters + 1))
        )
        last = state_at(states, ops.repeat(ops.max(sentences, axis=1) - 1, options))
        return ops.reshape(ops.matmul(last, self.out), (batch, options))

    def _sentences(
        self, document: Tensor, query: Tensor, query_mask: Tensor, sentences: Tensor, words: Tensor
    ) -> Tensor:
        """The convolution is linear, so the words' share of it is made once for all options."""
        in_query = ops.max(masked(dot(document, query), query_mask[:, None, :]), -1, keepdims=True)
        shared = ops.matmul(document, self.for_words) + in_query * self.for_matches[1]
        own = dot(document, words)[..., None] * self.for_matches[0]
        found = _convolved(shared[:, :, None, :] + own, sentences) + self.biases[0]
        batch, _, options = ops.shape(found)[:3]
        count = ops.cast(ops.max(sentences), "int32") + 1
        starts = ops.transpose(positions(batch)) * as_positions(count)
        segments = ops.reshape(sentences + starts, (-1,))
        flat = ops.reshape(found, (-1, options * self.filters))
        most = ops.relu(ops.segment_max(flat, segments, batch * count))
        return ops.swapaxes(ops.reshape(most, (batch, count, options, self.filters))[:, 1:], 1, 2)

    def _hypotheses(
        self, query: Tensor, token_mask: Tensor, blank: Tensor, words: Tensor
    ) -> Tensor:
        asked, filling = (ops.matmul(one, self.for_hypothesis) for one in (query, words))
        is_blank = is_at(blank, ops.shape(query)[1])[:, :, None, None]
        filled = ops.where(is_blank, filling[:, None], asked[:, :, None])
        found = _convolved(filled, ops.cast(token_mask, "int32")) + self.biases[1]
        return ops.relu(ops.max(masked(found, token_mask[:, :, None, None]), axis=1))


def _ranks(extracted: Tensor) -> Tensor:
    """From 0, for the likeliest."""
    return ops.argsort(ops.argsort(-extracted, axis=1), axis=1)


@register
class Rerank(keras.layers.Layer):
    """log π = log softmax(y + log p) over the `proposals` likeliest options.

    Also returns y + log p for every option, and which are proposed, as 1 or 0.
    """

    def __init__(self, proposals: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.proposals = proposals

    def call(self, extracted: Tensor, y: Tensor) -> list[Tensor]:
        proposed = (_ranks(extracted) < self.proposals) & (extracted > NEVER / 2)
        return [
            log_attention(y + extracted, proposed),
            y + extracted,
            ops.cast(proposed, "float32"),
        ]


def reasoned(
    inputs: Inputs,
    document: Tensor,
    query: Tensor,
    embed: Embed,
    proposals: Count = 5,
    filters: Count = 16,
    units: Count = 32,
    l2: Amount = 0.001,
) -> Outputs:
    """The Extractor is the AS Reader's head. The Reasoner reads the embeddings."""
    extractor = attention_sum(inputs, document, query)
    given = ("document_mask", "query_mask", "sentence_numbers", "blank", "mentions")
    reasoner = Reasoner(filters, units, l2, name="reasoner")
    y = reasoner(*(text.tokens for text in embed()), *(inputs[name] for name in given))
    ranked = Rerank(proposals, name="rerank")(extractor["scores"], y)
    outputs = dict(zip(("scores", "combined", "proposed"), ranked, strict=True))
    return extractor | outputs | {"extracted": extractor["scores"]}


def extraction(outputs: Tensors, batch: Tensors) -> Tensor:
    """-log p(answer), by the Extractor."""
    return answer_loss(batch["answer"], outputs["extracted"])


def ranking(outputs: Tensors, batch: Tensors, margin: Amount = 0.04) -> Tensor:
    """Σ max(0, margin - π_answer + π_k) over the wrong proposals. An answer that was not proposed
    takes the last one's place.
    """
    proposed, ranks = outputs["proposed"] > 0, _ranks(outputs["extracted"])
    right = is_at(batch["answer"], ops.shape(ranks)[1])
    missed = ops.logical_not(ops.any(proposed & right, axis=1, keepdims=True))
    last = ops.max(masked(ranks, proposed, 0), axis=1, keepdims=True)
    wrong = proposed & ops.logical_not(right | (missed & ops.equal(ranks, last)))
    pi = ops.softmax(masked(outputs["combined"], wrong | right), axis=1)
    of_answer = ops.sum(masked(pi, right, 0.0), axis=1, keepdims=True)
    return ops.sum(masked(ops.relu(margin - of_answer + pi), wrong, 0.0), axis=1)
