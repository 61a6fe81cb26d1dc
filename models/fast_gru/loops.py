"""A stretch of one GRU direction's time steps, on TensorFlow: forward, and its gradient.

A stretch has a fixed size, so XLA compiles it once for documents of every length, and its
tensors stay in the CPU's cache. They are [step, batch, width], and only `count` steps are run.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import tensorflow as tf

from reproduce.models.inputs import Tensor

STRETCH = 32
_HOLD = 1e4  # at padding: an update gate driven this hard is 1, and passes the state on unchanged
TAPES = 5  # that `forward` keeps for `backward`


def product(left: Tensor, right: Tensor, precision: Any, **transposed: bool) -> Tensor:
    operands = (tf.cast(side, precision) for side in (left, right))
    return tf.cast(tf.matmul(*operands, **transposed), tf.float32)


def forward(
    count: Tensor,
    inputs: Tensor,
    token_mask: Tensor,
    weights: Tensor,
    bias: Tensor,
    h: Tensor,
    keep: bool,
) -> list[Tensor]:
    """The last state and each step's; with `keep`, also the tapes that `backward` reads.

    `inputs` are already projected. `bias` has a row for them, and one for the recurrent product.
    """

    # Whatever can be done for the whole stretch is, so that XLA vectorises each step.
    x_z, x_r, x_n = tf.split(tf.cast(inputs, tf.float32) + bias[0], 3, axis=2)
    bias_z, bias_r, bias_n = tf.split(bias[1], 3)
    x_z += bias_z + _HOLD * (1 - tf.cast(token_mask, tf.float32))[:, :, None]
    x_r += bias_r

    def step(t: Tensor, before: Tensor) -> tuple[Tensor, Sequence[Tensor]]:
        h_z, h_r, h_n = tf.split(product(before, weights, weights.dtype), 3, axis=1)
        h_n += bias_n
        z, r = _sigmoid(x_z[t] + h_z), _sigmoid(x_r[t] + h_r)
        n = tf.tanh(x_n[t] + r * h_n)
        after = z * before + (1 - z) * n
        return after, (after, before, z, r, n, h_n) if keep else (after,)

    return _loop(step, h, 0, count, 1, [(h.shape[1], tf.float32)] * (1 + TAPES * keep))


def backward(
    count: Tensor, d_states: Tensor, tapes: Sequence[Tensor], transposed: Tensor, d_h: Tensor
) -> list[Tensor]:
    """The gradients of the first state, and of each step's inputs and recurrent product."""

    def step(t: Tensor, d_after: Tensor) -> tuple[Tensor, Sequence[Tensor]]:
        before, z, r, n, h_n = (tape[t] for tape in tapes)
        d_after += d_states[t]
        d_n = d_after * (1 - z) * (1 - n * n)
        d_z = d_after * (before - n) * z * (1 - z)
        d_r = d_n * h_n * r * (1 - r)
        d_x = tf.cast(tf.concat([d_z, d_r, d_n], axis=1), transposed.dtype)
        d_product = tf.cast(tf.concat([d_z, d_r, d_n * r], axis=1), transposed.dtype)
        return d_after * z + product(d_product, transposed, transposed.dtype), (d_x, d_product)

    written = [(transposed.shape[0], transposed.dtype)] * 2
    return _loop(step, d_h, count - 1, -1, -1, written)


@cache
def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    return tf.function(function, jit_compile=True, autograph=False)


def _sigmoid(x: Tensor) -> Tensor:
    return 0.5 * tf.tanh(0.5 * x) + 0.5


def _loop(
    step: Callable[..., Any],
    carried: Tensor,
    start: Tensor,
    stop: Tensor,
    stride: int,
    written: Sequence[tuple[int, Any]],
) -> list[Tensor]:
    """What the last step carries on, and a tape for each (width, type) that the steps write."""
    shape = carried.shape

    def body(t: Tensor, carried: Tensor, tapes: list[Tensor]) -> tuple[Tensor, ...]:
        carried, values = step(t, carried)
        tapes = [tape.write(t, value) for tape, value in zip(tapes, values, strict=True)]
        return t + stride, tf.ensure_shape(carried, shape), tapes

    empty = [tf.TensorArray(kind, STRETCH, element_shape=(None, width)) for width, kind in written]
    _, carried, tapes = tf.while_loop(
        lambda t, *_: tf.not_equal(t, stop), body, (start, carried, empty), parallel_iterations=1
    )
    return [carried, *(tape.stack() for tape in tapes)]
