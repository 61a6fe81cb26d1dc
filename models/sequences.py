"""Rearranging right-padded sequences [batch, time, width]. Masks are true at real tokens."""

import keras
from keras import ops

from reproduce.models.inputs import Tensor
from reproduce.models.tools import register


def lengths(real: Tensor) -> Tensor:
    """[batch, 1]."""
    return ops.sum(ops.cast(real, "int32"), axis=1, keepdims=True)


def positions(count: Tensor) -> Tensor:
    """[1, count]."""
    return ops.arange(count, dtype="int32")[None, :]


def at_positions(rows: Tensor, wanted: Tensor) -> Tensor:
    """Each row's vectors at its `wanted` [batch, any] positions."""
    batch, time = ops.shape(rows)[:2]
    flat = wanted + ops.arange(batch, dtype="int32")[:, None] * time
    return ops.take(ops.reshape(rows, (-1, rows.shape[-1])), flat, axis=0)


def mirrored(rows: Tensor, real: Tensor) -> Tensor:
    """Each row reversed within its length."""
    steps = positions(ops.shape(real)[1])
    return at_positions(rows, ops.where(real, lengths(real) - 1 - steps, steps))


def shifted(rows: Tensor, offset: int) -> Tensor:
    """Position t gets what stands at t + `offset`, and zero past either end."""
    before, after = max(0, -offset), max(0, offset)
    padded = ops.pad(rows, [(0, 0), (before, after), *[(0, 0)] * (len(rows.shape) - 2)])
    return padded[:, after : after + ops.shape(rows)[1]]


def joined(first: Tensor, first_real: Tensor, second: Tensor, second_real: Tensor) -> list[Tensor]:
    """One text after the other with no padding between them, and the mask of the whole."""
    own, whole = lengths(first_real), lengths(first_real) + lengths(second_real)
    steps = positions(ops.max(whole))
    wanted = ops.where(steps < own, steps, steps - own + ops.shape(first)[1])
    real = steps < whole
    return [at_positions(ops.concatenate([first, second], 1), ops.where(real, wanted, 0)), real]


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

    def call(self, states: Tensor, first_real: Tensor, second_real: Tensor) -> list[Tensor]:
        return [
            at_positions(states, ops.where(real, start + positions(ops.shape(real)[1]), 0))
            for real, start in ((first_real, 0), (second_real, lengths(first_real)))
        ]
