"""The Bi-GRU that most readers use, and single states of a sequence."""

from typing import Any

import keras
from keras import ops

from reproduce.models import paths
from reproduce.models.inputs import Tensor
from reproduce.models.sequences import is_at, lengths, mirrored
from reproduce.models.tools import Shape, register, rows_at

__all__ = ["BiGRU"]


@register
class GateOrthogonal(keras.initializers.Initializer):
    """A separate orthogonal matrix for each of the three gates."""

    def __call__(self, shape: tuple[int, int], dtype: str | None = None) -> Tensor:
        gate = (shape[0], shape[1] // 3)
        return ops.concatenate([keras.initializers.Orthogonal()(gate, dtype) for _ in "zrn"], 1)

    def get_config(self) -> dict[str, Any]:
        return {}


def plain_gru(units: int, name: str) -> keras.layers.GRU:
    """A GRU in the form that cuDNN takes: Keras's defaults, and never a mask."""
    return keras.layers.GRU(
        units,
        return_sequences=True,
        kernel_initializer=GateOrthogonal(),
        recurrent_initializer=GateOrthogonal(),
        name=name,
    )


def read_forward(gru: keras.layers.GRU, vectors: Tensor) -> Tensor:
    """The states of a `plain_gru`. Padding comes last, so it needs no mask."""
    if paths.on_torch():
        from reproduce.models.pytorch import recurrent

        return recurrent.gru([gru.cell], vectors, token_mask=None)
    return gru(vectors)


@register
class BiGRU(keras.layers.Layer):
    """A bidirectional GRU over right-padded sequences (CAS equations 2 to 4).

    Padding never affects a real position, and its own outputs are finite but meaningless. The
    weights are the same on every device and backend.

    Args:
        units: The size of each direction.

    Call arguments:
        vectors: [batch, time, width]; or with `index`, a table [words, width].
        token_mask: [batch, time], true at real tokens. Each row has at least one.
        index: Optional [batch, time] rows of the table. Each word is then projected once.
        state: Optional [batch, 2 * units], the forward and backward initial states.
        training: On a CPU, true chooses the loops with the faster backward pass. Keras sets it.

    Returns:
        The states [batch, time, 2 * units].

    Examples:
        >>> vectors, mask = keras.Input((None, 8)), keras.Input((None,), dtype="bool")
        >>> BiGRU(16)(vectors, mask).shape
        (None, None, 32)
    """

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.forward_gru = plain_gru(units, "forward")
        self.backward_gru = plain_gru(units, "backward")

    def build(self, vectors_shape: Shape) -> None:
        for gru in (self.forward_gru, self.backward_gru):
            gru.build((None, None, vectors_shape[-1]))

    def compute_output_spec(self, vectors: Tensor, token_mask: Tensor, **_: Tensor) -> Tensor:
        return keras.KerasTensor((*token_mask.shape, 2 * self.units))

    def call(
        self,
        vectors: Tensor,
        token_mask: Tensor,
        index: Tensor = None,
        state: Tensor = None,
        training: bool = False,
    ) -> Tensor:
        if paths.tuned_path_applies():
            from reproduce.models.fast_gru.bigru import bigru

            firsts = self._first_states(token_mask, state)
            directions = bigru(self._cells, vectors, index, token_mask, firsts, training)
            return ops.concatenate(directions, axis=-1)
        if index is not None:
            vectors = rows_at(vectors, index)
        if paths.on_torch():
            from reproduce.models.pytorch import recurrent

            return recurrent.gru(self._cells, vectors, token_mask, state)
        # Reversing each row within its length makes a mask needless, so cuDNN can run both.
        first_ahead, first_back = self._first_states(token_mask, state)
        ahead = self.forward_gru(vectors, initial_state=[first_ahead])
        back = self.backward_gru(mirrored(vectors, token_mask), initial_state=[first_back])
        return ops.concatenate([ahead, mirrored(back, token_mask)], axis=-1)

    @property
    def _cells(self) -> list[keras.layers.GRUCell]:
        return [self.forward_gru.cell, self.backward_gru.cell]

    def _first_states(self, token_mask: Tensor, state: Tensor) -> list[Tensor]:
        if state is None:
            return [ops.zeros((ops.shape(token_mask)[0], self.units)) for _ in range(2)]
        return list(ops.split(state, 2, axis=1))


def has_compiled_loops(model: keras.Model) -> bool:
    """Whether the model reads with Bi-GRUs whose time loops are fast without a traced graph."""
    if not paths.tuned_path_applies():
        return False
    from reproduce.models.fast_gru.bigru import COMPILED_FROM

    units = [layer.units for layer in model.layers if isinstance(layer, BiGRU)]
    return bool(units) and min(units) >= COMPILED_FROM


@register
class StateAt(keras.layers.Layer):
    """The state at one position of each row: [batch, time, width] and [batch] to [batch, width]."""

    def call(self, states: Tensor, position: Tensor) -> Tensor:
        return state_at(states, position)


@register
class FinalStates(keras.layers.Layer):
    """A Bi-GRU's forward state at the last real token, and its backward state at the first."""

    def call(self, states: Tensor, token_mask: Tensor) -> Tensor:
        forward, backward = ops.split(states, 2, axis=-1)
        return ops.concatenate([state_at_end(forward, token_mask), backward[:, 0]], axis=-1)


def state_at_end(states: Tensor, token_mask: Tensor) -> Tensor:
    """At each row's last real token."""
    return state_at(states, lengths(token_mask)[:, 0] - 1)


def state_at(states: Tensor, position: Tensor) -> Tensor:
    chosen = ops.cast(is_at(position, ops.shape(states)[1]), states.dtype)
    return ops.einsum("bt,btw->bw", chosen, states)
