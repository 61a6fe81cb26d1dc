"""LSTMs over right-padded sequences: cuDNN on a GPU, and TensorFlow's fused kernel on a CPU."""

from typing import Any

import keras
import numpy as np
from keras import ops

from reproduce.models import paths
from reproduce.models.inputs import Tensor
from reproduce.models.recurrent import state_at_end
from reproduce.models.sequences import mirrored
from reproduce.models.tools import Shape, register, rows_at

__all__ = ["BiLSTM"]


@register
class ForwardLSTM(keras.layers.Layer):
    """[batch, time, width] to [batch, time, units]. Padding comes last, so it needs no mask.

    With `memory`, the units start out remembering for 1 to that many tokens, in a geometric series
    (after Tallec and Ollivier 2018). Without it, all forget within a few.
    """

    def __init__(self, units: int, memory: int | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units, self.memory = units, memory
        self.lstm = keras.layers.LSTM(units, return_sequences=True, return_state=True, name="lstm")

    def build(self, vectors_shape: Shape) -> None:
        self.lstm.build((None, None, vectors_shape[-1]))
        if self.memory:
            keep = np.linspace(0, np.log(self.memory), self.units)
            self.lstm.cell.bias.assign(np.concatenate([-keep, keep, np.zeros(2 * self.units)]))

    def compute_output_spec(self, vectors: Tensor) -> Tensor:
        return keras.KerasTensor((*vectors.shape[:2], self.units))

    def call(self, vectors: Tensor) -> Tensor:
        return self.read(vectors)

    def read(self, vectors: Tensor, state: list[Tensor] | None = None) -> Tensor:
        """From `state`, which is h and c, or else from zero."""
        if paths.tuned_path_applies():
            return self._fused(vectors, state)[0]
        if paths.on_torch():
            from reproduce.models.pytorch import recurrent

            return recurrent.lstm([self.lstm.cell], vectors, token_mask=None, state=state)[0]
        return self.lstm(vectors, initial_state=state)[0]

    def last_state(self, vectors: Tensor, token_mask: Tensor) -> list[Tensor]:
        """h and c after each row's last real token."""
        if paths.tuned_path_applies():
            return [state_at_end(states, token_mask) for states in self._fused(vectors, None)]
        if paths.on_torch():
            from reproduce.models.pytorch import recurrent

            states, (c,) = recurrent.lstm([self.lstm.cell], vectors, token_mask)
            return [state_at_end(states, token_mask), c]
        return list(self.lstm(vectors, mask=token_mask)[1:])

    def _fused(self, vectors: Tensor, state: list[Tensor] | None) -> list[Tensor]:
        """Every step's h and c. `BlockLSTMV2` has Keras's order of gates, but a wrong gradient."""
        import tensorflow as tf

        def reordered(gates: Tensor) -> Tensor:
            i, f, c, o = tf.split(gates, 4, axis=-1)
            return tf.concat([i, c, f, o], axis=-1)

        cell, no_peephole = self.lstm.cell, tf.zeros([self.units])
        h, c = state or [tf.zeros([tf.shape(vectors)[0], self.units])] * 2
        found = tf.raw_ops.BlockLSTM(
            seq_len_max=tf.shape(vectors, tf.int64)[1],
            x=tf.transpose(vectors, [1, 0, 2]),
            h_prev=h,
            cs_prev=c,
            w=reordered(tf.concat([cell.kernel, cell.recurrent_kernel], axis=0)),
            b=reordered(cell.bias),
            forget_bias=0.0,
            cell_clip=0.0,
            **dict.fromkeys(("wci", "wcf", "wco"), no_peephole),
        )
        return [tf.transpose(states, [1, 0, 2]) for states in (found.h, found.cs)]


@register
class BiLSTM(keras.layers.Layer):
    """A bidirectional LSTM without peepholes.

    Args:
        units: The size of each direction.

    Call arguments:
        vectors: [batch, time, width]; or with `index`, a table [words, width].
        token_mask: [batch, time], true at real tokens.
        index: Optional [batch, time] rows of the table.

    Examples:
        >>> vectors, mask = keras.Input((None, 8)), keras.Input((None,), dtype="bool")
        >>> BiLSTM(16)(vectors, mask).shape
        (None, None, 32)
    """

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.ahead, self.back = (ForwardLSTM(units, name=name) for name in ("forward", "backward"))

    def build(self, vectors_shape: Shape) -> None:
        for lstm in (self.ahead, self.back):
            lstm.build(vectors_shape)

    def compute_output_spec(self, vectors: Tensor, token_mask: Tensor, **_: Tensor) -> Tensor:
        return keras.KerasTensor((*token_mask.shape, 2 * self.ahead.units))

    def call(self, vectors: Tensor, token_mask: Tensor, index: Tensor = None) -> Tensor:
        if index is not None:
            vectors = rows_at(vectors, index)
        if paths.on_torch():
            from reproduce.models.pytorch import recurrent

            cells = [self.ahead.lstm.cell, self.back.lstm.cell]
            return recurrent.lstm(cells, vectors, token_mask)[0]
        backward = mirrored(self.back(mirrored(vectors, token_mask)), token_mask)
        return ops.concatenate([self.ahead(vectors), backward], axis=-1)
