"""The time loops of one GRU direction, on TensorFlow: forward, and its gradient.

Each comes plain and compiled, around the same equations. Tensors are [time, batch, width].
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import tensorflow as tf

from reproduce.models.inputs import Tensor

# XLA compiles for each shape, so its buffers grow by this many steps. It loops over real ones only.
_STEPS_AT_A_TIME = 64

Gradient = Callable[[Tensor], Sequence[Tensor]]


class _Span(NamedTuple):
    start: Tensor
    stop: Tensor
    stride: Tensor

    @classmethod
    def of(cls, steps: Tensor, backwards: bool) -> "_Span":
        ends = (steps - 1, -1, -1) if backwards else (0, steps, 1)
        return cls(*map(tf.convert_to_tensor, ends))

    def loop(self, body: Callable[..., Any], *carried: Any) -> Any:
        return tf.while_loop(
            lambda t, *_: tf.not_equal(t, self.stop),
            lambda t, *rest: (t + self.stride, *body(t, *rest)),
            (self.start, *carried),
            parallel_iterations=1,
        )[1:]


def product(left: Tensor, right: Tensor, precision: Any, transpose_a: bool = False) -> Tensor:
    operands = (tf.cast(side, precision) for side in (left, right))
    return tf.cast(tf.matmul(*operands, transpose_a=transpose_a), tf.float32)


def plain(
    rows: Tensor, backwards: bool, tables: Sequence[Tensor], weights: Tensor, first: Tensor
) -> tuple[Tensor, Gradient]:
    """The states, and a function from their gradient to those of `first` and each step's inputs.

    A step's inputs are its `rows` of the two `tables`. A new length costs nothing.
    """
    steps = tf.shape(rows)[0]

    def inputs_at(t: Tensor) -> list[Tensor]:
        words = tf.gather(rows, t)
        return [tf.gather(table, words) for table in tables]

    states, *tapes = _forward(_Span.of(steps, backwards), steps, inputs_at, weights, first)

    def gradient(d_states: Tensor) -> Sequence[Tensor]:
        span = _Span.of(steps, not backwards)
        return _backward(span, d_states, lambda t: [tape.read(t) for tape in tapes], weights)

    return states.stack(), gradient


def compiled(
    rows: Tensor, backwards: bool, tables: Sequence[Tensor], weights: Tensor, first: Tensor
) -> tuple[Tensor, Gradient]:
    """As `plain`, with XLA fusing each step's small operations."""
    steps = tf.shape(rows)[0]
    more = [[0, -steps % _STEPS_AT_A_TIME], [0, 0]]
    inputs = [tf.gather(table, tf.pad(rows, more)) for table in tables]
    # Under a tape, TensorFlow would add a gradient of its own, which XLA cannot compile.
    given = tf.nest.map_structure(tf.stop_gradient, (inputs, weights, first))
    states, *tapes = _compiled_forward(_Span.of(steps, backwards), *given)

    def gradient(d_states: Tensor) -> Sequence[Tensor]:
        span, padded = _Span.of(steps, not backwards), tf.pad(d_states, [*more, [0, 0]])
        d_first, *d_inputs = _compiled_backward(span, tf.stop_gradient(padded), tapes, given[1])
        return [d_first, *(d_input[:steps] for d_input in d_inputs)]

    return states[:steps], gradient


@tf.function(jit_compile=True, autograph=False)
def _compiled_forward(
    span: _Span, inputs: Sequence[Tensor], weights: Tensor, first: Tensor
) -> list[Tensor]:
    size = tf.shape(inputs[0])[0]
    tapes = _forward(span, size, lambda t: [one[t] for one in inputs], weights, first)
    return [tape.stack() for tape in tapes]


@tf.function(jit_compile=True, autograph=False)
def _compiled_backward(
    span: _Span, d_states: Tensor, tapes: Sequence[Tensor], weights: Tensor
) -> list[Tensor]:
    return _backward(span, d_states, lambda t: [tape[t] for tape in tapes], weights)


def _tape(size: Tensor, width: int) -> Tensor:
    return tf.TensorArray(tf.float32, size, element_shape=(None, width), clear_after_read=False)


def _forward(
    span: _Span, size: Tensor, inputs_at: Callable[..., Any], weights: Tensor, first: Tensor
) -> list[Tensor]:
    """Tapes of the states, and of the five values that `_backward` reads."""

    def step(t: Tensor, h: Tensor, tapes: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        gates, candidate = inputs_at(t)
        z, r, recurrent = tf.split(product(h, weights, weights.dtype) + gates, 3, axis=1)
        z, r = tf.sigmoid(z), tf.sigmoid(r)
        n = tf.tanh(candidate + r * recurrent)
        change = h - n
        h = tf.ensure_shape(n + z * change, first.shape)
        kept = (h, z, r, n, recurrent, change)
        return h, [tape.write(t, value) for tape, value in zip(tapes, kept, strict=True)]

    return list(span.loop(step, first, [_tape(size, weights.shape[0]) for _ in range(6)])[1])


def _backward(
    span: _Span, d_states: Tensor, kept_at: Callable[..., Any], weights: Tensor
) -> list[Tensor]:
    size, units, transposed = tf.shape(d_states)[0], weights.shape[0], tf.transpose(weights)
    d_last = tf.zeros_like(d_states[0])

    def step(t: Tensor, d_h: Tensor, d_gates: Tensor, d_ns: Tensor) -> tuple[Tensor, ...]:
        z, r, n, recurrent, change = kept_at(t)
        d_h += d_states[t]
        passed = d_h * z
        d_n = tf.raw_ops.TanhGrad(y=n, dy=d_h - passed)
        d_z = tf.raw_ops.SigmoidGrad(y=z, dy=d_h * change)
        d_r = tf.raw_ops.SigmoidGrad(y=r, dy=d_n * recurrent)
        d_all = tf.concat([d_z, d_r, d_n * r], axis=1)
        d_h = tf.ensure_shape(passed + product(d_all, transposed, weights.dtype), d_last.shape)
        return d_h, d_gates.write(t, d_all), d_ns.write(t, d_n)

    d_first, d_gates, d_ns = span.loop(step, d_last, _tape(size, 3 * units), _tape(size, units))
    return [d_first, d_gates.stack(), d_ns.stack()]
