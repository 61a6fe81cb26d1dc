"""Iterative Alternating Attention (Sordoni, Bachman and Bengio 2016)."""

from typing import Any

import keras
from keras import ops

from reproduce.common.value_types import Count, Share
from reproduce.models.heads import Outputs, pointer_sum
from reproduce.models.inputs import Inputs, Tensor
from reproduce.models.recurrent import GateOrthogonal
from reproduce.models.tools import Shape, looked_at, register


def _dense(units: int, name: str, activation: str | None = None) -> keras.layers.Dense:
    normal = keras.initializers.RandomNormal(stddev=0.05)
    return keras.layers.Dense(units, activation, kernel_initializer=normal, name=name)


@register
class AlternatingAttention(keras.layers.Layer):
    """Looks at the query and then the document `steps` times, and returns the last log attention
    over the document [batch, m]. Its GRU's state is as wide as the encoder's.
    """

    def __init__(self, steps: int, dropout: float, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.steps, self.drop = steps, keras.layers.Dropout(dropout)

    def build(self, document_shape: Shape) -> None:
        width = document_shape[-1] or 0
        self.A_q, self.A_d = _dense(width, "A_q"), _dense(width, "A_d")
        self.gates = [
            [_dense(width, f"{name}_hidden", "relu"), _dense(width, name, "sigmoid")]
            for name in ("r_q", "r_d")
        ]
        normal = keras.initializers.RandomNormal(stddev=0.05)
        self.gru = keras.layers.GRUCell(
            width, kernel_initializer=normal, recurrent_initializer=GateOrthogonal(), name="gru"
        )
        layers = [self.A_q, self.A_d, *self.gates[0], *self.gates[1], self.gru]
        for layer, inputs in zip(layers, (1, 2, 4, 1, 4, 1, 2), strict=True):
            layer.build((None, inputs * width))

    def compute_output_spec(self, *_: Tensor, **__: Any) -> Tensor:
        return keras.KerasTensor((None, None))

    def call(
        self,
        document: Tensor,
        query: Tensor,
        document_mask: Tensor,
        query_mask: Tensor,
        training: bool = False,
    ) -> Tensor:
        def dropped(*parts: Tensor) -> Tensor:
            return self.drop(ops.concatenate(parts, axis=-1), training=training)

        s = ops.zeros_like(document[:, 0])
        for step in range(1, self.steps + 1):
            _, q = looked_at(query, self.A_q(dropped(s)), query_mask)
            attention, d = looked_at(document, self.A_d(dropped(s, q)), document_mask)
            if step < self.steps:
                r_q, r_d = (gate(first(dropped(s, q, d, q * d))) for first, gate in self.gates)
                s, _ = self.gru(ops.concatenate([r_q * q, r_d * d], axis=-1), [s])
        return attention


def alternating(
    inputs: Inputs, document: Tensor, query: Tensor, steps: Count = 8, dropout: Share = 0.0
) -> Outputs:
    """The pointer sum of the last step's attention."""
    layer = AlternatingAttention(steps, dropout, name="alternating")
    return pointer_sum(
        inputs, layer(document, query, inputs["document_mask"], inputs["query_mask"])
    )
