"""Neural Semantic Encoders for reading (Munkhdalai and Yu 2017)."""

from typing import Any, Literal

import keras
from keras import ops

from reproduce.common.value_types import Count
from reproduce.models.heads import Outputs, pointer_sum
from reproduce.models.inputs import Inputs, Tensor
from reproduce.models.recurrent import FinalStates
from reproduce.models.tools import Shape, log_attention, looked_at, products, register, weighted


def _uniform() -> keras.initializers.Initializer:
    return keras.initializers.RandomUniform(-0.1, 0.1)


@register
class HypothesisTesting(keras.layers.Layer):
    """Rewrites the query's memory with what it finds in the document, `steps` times.

    `q` and `d` [batch, width] start the loop. Returns log attention [batch, m]: the last step's
    with query gating, and with `adaptive` every step's, weighted by the chance to halt there.
    """

    def __init__(self, steps: int, adaptive: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.steps, self.adaptive = steps, adaptive

    def build(self, document_shape: Shape) -> None:
        width = document_shape[-1] or 0

        def lstm(name: str, inputs: int) -> keras.layers.LSTMCell:
            starts = {"kernel_initializer": _uniform(), "recurrent_initializer": _uniform()}
            cell = keras.layers.LSTMCell(width, name=name, **starts)
            cell.build((None, inputs))
            return cell

        self.read = lstm("read", 2 * width)
        if self.steps > 1:
            self.compose = keras.layers.Dense(width, "relu", True, _uniform(), name="compose")
            self.compose.build((None, 3 * width))
            self.write = lstm("write", width)
            self.o = self.add_weight((width, 1), _uniform(), name="o") if self.adaptive else None

    def compute_output_spec(self, *_: Tensor) -> Tensor:
        return keras.KerasTensor((None, None))

    def call(
        self,
        document: Tensor,
        memory: Tensor,
        d: Tensor,
        q: Tensor,
        document_mask: Tensor,
        query_mask: Tensor,
    ) -> Tensor:
        reading = writing = [ops.zeros_like(q)] * 2
        going_on, halted = 0.0, []  # the first is a log probability
        for step in range(1, self.steps + 1):
            r, reading = self.read(ops.concatenate([q, d], axis=-1), reading)
            found = products(memory, r)  # the paper's l
            q = weighted(memory, log_attention(found, query_mask))
            attention, d = looked_at(document, q, document_mask)
            if step == self.steps:
                break
            z = ops.sigmoid(found)[:, :, None]
            rewritten = z * memory + (1 - z) * d[:, None, :]
            w, writing = self.write(self.compose(ops.concatenate([q, d, r], axis=-1)), writing)
            if self.adaptive:
                e = ops.matmul(w, self.o)  # before its sigmoid
                halted.append(going_on + ops.log_sigmoid(e) + attention)
                going_on, memory = going_on + ops.log_sigmoid(-e), rewritten
            else:
                g = ops.sigmoid(products(memory, w))[:, :, None]
                memory = (1 - g) * rewritten + g * memory
        return ops.logsumexp(ops.stack([*halted, going_on + attention]), axis=0)


def hypothesis_testing(
    inputs: Inputs,
    document: Tensor,
    query: Tensor,
    steps: Count = 1,
    halting: Literal["gating", "adaptive"] = "gating",
) -> Outputs:
    """The pointer sum, from a loop that starts at both texts' final states."""
    masks, ends = (inputs["document_mask"], inputs["query_mask"]), FinalStates(name="final_states")
    starts = map(ends, (document, query), masks)
    layer = HypothesisTesting(steps, halting == "adaptive", name="hypothesis_testing")
    return pointer_sum(inputs, layer(document, query, *starts, *masks))
