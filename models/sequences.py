"""Rearranging right-padded sequences [batch, time, width]. Masks are true at real tokens."""

import keras
from keras import ops

from reproduce.models import paths
from reproduce.models.inputs import Tensor
from reproduce.models.tools import masked, register, rows_at

# Beside a GPU, TensorFlow computes with int32 on the host. JAX has no int64 by default.
_POSITION = "int64" if paths.on_tensorflow() else "int32"


def as_positions(numbers: Tensor) -> Tensor:
    return ops.cast(numbers, _POSITION)


def lengths(token_mask: Tensor) -> Tensor:
    """[batch, 1]."""
    return ops.sum(as_positions(token_mask), axis=1, keepdims=True)


def positions(count: Tensor) -> Tensor:
    """[1, count]."""
    return ops.arange(count, dtype=_POSITION)[None, :]


def is_at(position: Tensor, count: Tensor) -> Tensor:
    """[batch, count], true at each row's `position` [batch]."""
    return ops.equal(positions(count), as_positions(position)[:, None])


def at_positions(rows: Tensor, wanted: Tensor) -> Tensor:
    """Each row's vectors at its `wanted` [batch, any] positions."""
    batch, time = ops.shape(rows)[:2]
    starts = ops.arange(0, batch * time, time, dtype=_POSITION)[:, None]
    return rows_at(ops.reshape(rows, (-1, rows.shape[-1])), as_positions(wanted) + starts)


def mirrored(rows: Tensor, token_mask: Tensor) -> Tensor:
    """Each row reversed within its length."""
    steps = positions(ops.shape(token_mask)[1])
    return at_positions(rows, ops.where(token_mask, lengths(token_mask) - 1 - steps, steps))


def shifted(rows: Tensor, offset: int) -> Tensor:
    """Position t gets what stands at t + `offset`, and zero past either end."""
    before, after = max(0, -offset), max(0, offset)
    padded = ops.pad(rows, [(0, 0), (before, after), *[(0, 0)] * (len(rows.shape) - 2)])
    return padded[:, after : after + ops.shape(rows)[1]]


def joined(first: Tensor, first_mask: Tensor, second: Tensor, second_mask: Tensor) -> list[Tensor]:
    """One text after the other with no padding between them, and the mask of the whole."""
    own, whole = lengths(first_mask), lengths(first_mask) + lengths(second_mask)
    steps = positions(ops.max(whole))
    wanted = ops.where(steps < own, steps, steps - own + as_positions(ops.shape(first)[1]))
    token_mask = steps < whole
    return [
        at_positions(ops.concatenate([first, second], 1), masked(wanted, token_mask, 0)),
        token_mask,
    ]


@register
class Join(keras.layers.Layer):
    """`joined`, as a layer."""

    def compute_output_spec(self, first: Tensor, *_: Tensor) -> list[Tensor]:
        vectors = keras.KerasTensor((None, None, first.shape[-1]))
        return [vectors, keras.KerasTensor((None, None), "bool")]

    def call(self, *texts: Tensor) -> list[Tensor]:
        return joined(*texts)


@register
class Part(keras.layers.Layer):
    """Undoes `Join`: the states of the first text, and those of the second."""

    def compute_output_spec(self, states: Tensor, *_: Tensor) -> list[Tensor]:
        return [keras.KerasTensor(states.shape) for _ in range(2)]

    def call(self, states: Tensor, first_mask: Tensor, second_mask: Tensor) -> list[Tensor]:
        return [
            at_positions(states, masked(start + positions(ops.shape(token_mask)[1]), token_mask, 0))
            for token_mask, start in ((first_mask, 0), (second_mask, lengths(first_mask)))
        ]
