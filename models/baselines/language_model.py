"""The LSTM language model (Hill et al. 2016). It learns from running text, and never from a query.

Its features hold each token's place among the batch's words plus one, and 0 at padding.
"""

import math
from typing import Any

import keras
import numpy as np
from keras import ops

from reproduce.common.value_types import Count
from reproduce.datasets.features.rows import FIRST_WORD_ROW
from reproduce.models.embedding import Embed
from reproduce.models.heads import Outputs
from reproduce.models.inputs import Inputs, Tensor
from reproduce.models.losses import Tensors
from reproduce.models.lstm import ForwardLSTM
from reproduce.models.tools import Shape, log_attention, masked, register


def _of_words(table: Tensor, tokens: Tensor) -> Tensor:
    return ops.take(table, masked(tokens - 1, tokens > 0, 0), axis=0)


@register
class Continuations(ForwardLSTM):
    """The states that predict each token of `stretch` but the first [batch, tokens - 1, units],
    and each token of `endings` after `before` [batch, k, tokens, units]. `before` is read once.
    """

    def build(self, table_shape: Shape) -> None:
        super().build(table_shape)

    def compute_output_spec(self, *_: Tensor) -> list[Tensor]:
        return [keras.KerasTensor((*[None] * axes, self.units)) for axes in (2, 3)]

    def call(  # type: ignore[override]
        self, table: Tensor, stretch: Tensor, before: Tensor, endings: Tensor
    ) -> list[Tensor]:
        batch, options, tokens = ops.shape(endings)
        state = self.last_state(_of_words(table, before), before > 0)
        h, c = (ops.repeat(half, options, axis=0) for half in state)
        later = self.read(_of_words(table, ops.reshape(endings, (-1, tokens))), [h, c])
        states = ops.concatenate([h[:, None], later[:, :-1]], axis=1)
        learned = self.read(_of_words(table, stretch))[:, :-1]
        return [learned, ops.reshape(states, (batch, options, tokens, self.units))]


@register
class NextWords(keras.layers.Layer):
    """p(word) = softmax(W h + b) over the first `classes` embedding rows. Any other word has one
    part in `others` of row 0: with all of it, a rare candidate would beat nearly every named one.

    Returns the stretch's log likelihood [batch], and the options' log probabilities [batch, k].
    Training has no use for the second, which is then left even.
    """

    def __init__(self, classes: int, others: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.classes, self.others = classes, others

    def build(self, learned_shape: Shape) -> None:
        self.W = self.add_weight((learned_shape[-1], self.classes), name="W")
        self.b = self.add_weight((self.classes,), "zeros", name="b")
        # By Zipf's law. From zero, W h must first learn how common each word is, which
        # takes most of a short run.
        ranks = np.arange(self.classes) - FIRST_WORD_ROW + 2
        ranks[:FIRST_WORD_ROW] = self.classes
        ranks[0] = 3
        self.b.assign(-np.log(ranks))

    def compute_output_spec(self, *_: Tensor, **__: Any) -> list[Tensor]:
        return [keras.KerasTensor((None,) * axes) for axes in (1, 2)]

    def call(
        self,
        learned: Tensor,
        asked: Tensor,
        stretch: Tensor,
        endings: Tensor,
        rows: Tensor,
        mentions: Tensor,
        training: bool = False,
    ) -> list[Tensor]:
        classes, mentioned = masked(rows, rows < self.classes, 0), ops.any(mentions, axis=-1)

        def likelihood(states: Tensor, tokens: Tensor) -> Tensor:
            logits = ops.matmul(ops.reshape(states, (-1, states.shape[-1])), self.W) + self.b
            wanted = ops.reshape(_of_words(classes, tokens), (-1,))
            costs = ops.sparse_categorical_crossentropy(wanted, logits, from_logits=True)
            costs += ops.cast(wanted == 0, "float32") * math.log(self.others)
            return -ops.sum(masked(ops.reshape(costs, ops.shape(tokens)), tokens > 0, 0.0), -1)

        totals = ops.cast(mentioned, "float32") if training else likelihood(asked, endings)
        return [likelihood(learned, stretch[:, 1:]), log_attention(totals, mentioned)]


def left_to_right(inputs: Inputs, embed: Embed, hidden: Count) -> tuple[Tensor, Tensor]:
    """One LSTM. The "document" is a stretch of it, and the "query" has each option filled in."""
    texts = (inputs[name] for name in ("stretch", "before_blank", "endings"))
    learned, asked = Continuations(hidden, name="lstm")(embed.table, *texts)
    return learned, asked


def next_words(
    inputs: Inputs, document: Tensor, query: Tensor, embed: Embed, words: Count, others: Count
) -> Outputs:
    """An option's score is log p(option, rest of the query). `words` are predicted by name."""
    given = (inputs[name] for name in ("stretch", "endings", "every_row", "mentions"))
    layer = NextWords(min(words, embed.words), others, name="next_words")
    likelihood, scores = layer(document, query, *given)
    return {"scores": scores, "text_likelihood": likelihood}


def running_text(outputs: Tensors, batch: Tensors) -> Tensor:
    """The cross-entropy, summed over a stretch."""
    return -outputs["text_likelihood"]
