"""The Deep LSTM Reader (Hermann et al. 2015)."""

from typing import Any

import keras
from keras import ops

from reproduce.common.value_types import Count
from reproduce.models.embedding import Embed
from reproduce.models.heads import Outputs
from reproduce.models.inputs import Inputs, Tensor
from reproduce.models.lstm import ForwardLSTM
from reproduce.models.markers import marker_scores
from reproduce.models.recurrent import state_at_end
from reproduce.models.sequences import Part, joined
from reproduce.models.tools import Shape, register


@register
class Delimited(keras.layers.Layer):
    """The query, a trained delimiter and the document as one sequence, and the first two's mask."""

    def build(self, query_shape: Shape, **_: Any) -> None:
        self.delimiter = self.add_weight((query_shape[-1],), "random_uniform", name="delimiter")

    def compute_output_spec(self, query: Tensor, query_mask: Tensor, *_: Tensor) -> list[Tensor]:
        return [keras.KerasTensor(one.shape, one.dtype) for one in (query, query_mask)]

    def call(
        self, query: Tensor, query_mask: Tensor, document: Tensor, document_mask: Tensor
    ) -> list[Tensor]:
        delimiter = ops.zeros_like(query[:, :1]) + self.delimiter
        asked, asked_mask = joined(query, query_mask, delimiter, query_mask[:, :1])
        return [joined(asked, asked_mask, document, document_mask)[0], asked_mask]


@register
class LastState(keras.layers.Layer):
    """[batch, m, width] to the state at each row's last real token."""

    def call(self, states: Tensor, token_mask: Tensor) -> Tensor:
        return state_at_end(states, token_mask)


def stacked(
    inputs: Inputs, embed: Embed, hidden: Count, layers: Count = 2, memory: Count | None = None
) -> tuple[Tensor, Tensor]:
    """Layer k reads [x; y of layer k - 1], and y = W h + b. A state is every layer's y, joined."""
    document, query = embed()
    x, asked = Delimited(name="delimited")(query.tokens, query.mask, document.tokens, document.mask)
    ys: list[Tensor] = []
    for k in range(1, layers + 1):
        lstm = ForwardLSTM(hidden, memory, name=f"lstm_{k}")
        h = lstm(ops.concatenate([x, ys[-1]], -1) if ys else x)
        ys.append(keras.layers.Dense(hidden, name=f"y_{k}")(h))
    of_query, of_document = Part(name="part")(ops.concatenate(ys, -1), asked, document.mask)
    return of_document, of_query


def at_the_end(inputs: Inputs, document: Tensor, query: Tensor, embed: Embed) -> Outputs:
    """The marker head on the last token's state."""
    g = LastState(name="g")(document, inputs["document_mask"])
    return marker_scores(g, embed.marker_numbers, inputs["mentions"])
