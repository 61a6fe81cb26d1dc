"""A GRU for TensorFlow on a CPU. It computes the function of `keras.layers.GRU`.

Four things make it fast. The input projection leaves the time loop, and is made once for each
distinct word. The backward pass is written out, so the loop carries only the state's gradient.
The recurrent weights' gradient is one large product after the loop. The two directions run
side by side. Nothing is compiled, so a new length costs nothing.

The products can take bfloat16 operands. Weights, states and all else stay in float32.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

import tensorflow as tf

from reproduce.models.inputs import Tensor

_HOLD = 1e4  # an update gate driven this hard is exactly 1, and passes the state on unchanged
_precision = ContextVar("precision", default="float32")


@contextmanager
def products_in(precision: str) -> Iterator[None]:
    """Set the type of the products' operands, in each GRU that is called or traced meanwhile."""
    token = _precision.set(precision)
    try:
        yield
    finally:
        _precision.reset(token)


def bigru(
    cells: Sequence[Any], vectors: Tensor, index: Tensor, mask: Tensor, firsts: Sequence[Tensor]
) -> list[Tensor]:
    """Each direction's states [batch, time, units], with the weights of two `GRUCell`s."""
    if index is None:
        table, places = tf.reshape(vectors, [-1, vectors.shape[-1]]), tf.range(tf.size(mask))
    else:
        used, places = tf.unique(tf.reshape(index, [-1]))
        table = tf.gather(vectors, used)
    # [time, batch]. Padding points one past the table.
    rows = tf.transpose(tf.where(mask, tf.reshape(places, tf.shape(mask)), tf.shape(table)[0]))

    @tf.custom_gradient
    def both(*tensors: Tensor) -> tuple[list[Tensor], Callable[..., list[Tensor]]]:
        given = _in_turn(tensors)
        ahead, ahead_gradient = _scan(rows, False, *given[:4])
        back, back_gradient = _scan(rows, True, *given[4:])

        def gradient(*d_states: Tensor) -> list[Tensor]:
            d_ahead, d_back = _in_turn(d_states)
            return _in_turn([*ahead_gradient(d_ahead), *back_gradient(d_back)])

        return _in_turn([ahead, back]), gradient

    forward, backward = ([*_projected(table, c), h] for c, h in zip(cells, firsts, strict=True))
    return [tf.transpose(states, [1, 0, 2]) for states in both(*forward, *backward)]


def _in_turn(tensors: Sequence[Tensor]) -> list[Tensor]:
    """The same tensors, once those of the previous call are ready.

    One Bi-GRU then has both cores at a time. Otherwise a core may take the query's two
    directions while half of the document's work waits.
    """
    if tf.executing_eagerly():
        return list(tensors)
    graph = tf.compat.v1.get_default_graph()
    previous = graph.get_collection_ref(f"turns of {id(graph)}")
    with tf.control_dependencies(previous):
        previous[:] = map(tf.identity, tensors)
    return list(previous)


def _product(left: Tensor, right: Tensor, precision: Any, transpose_a: bool = False) -> Tensor:
    operands = (tf.cast(side, precision) for side in (left, right))
    return tf.cast(tf.matmul(*operands, transpose_a=transpose_a), tf.float32)


def _projected(table: Tensor, cell: Any) -> tuple[Tensor, Tensor, Tensor]:
    """What each row adds to the recurrent product and after the reset gate, with one more row
    for padding; and the recurrent weights.
    """
    units = cell.units
    input_bias, recurrent_bias = tf.unstack(tf.convert_to_tensor(cell.bias))
    kernel = tf.convert_to_tensor(cell.kernel)
    projected = tf.nn.bias_add(_product(table, kernel, _precision.get()), input_bias)
    gates, candidate = tf.split(projected, [2 * units, units], axis=1)
    gates = tf.nn.bias_add(tf.pad(gates, [[0, 0], [0, units]]), recurrent_bias)
    gates = tf.concat([gates, [[_HOLD] * units + [0.0] * 2 * units]], axis=0)
    return gates, tf.pad(candidate, [[0, 1], [0, 0]]), tf.convert_to_tensor(cell.recurrent_kernel)


def _scan(
    rows: Tensor, backwards: bool, gates: Tensor, candidate: Tensor, weights: Tensor, first: Tensor
) -> tuple[Tensor, Callable[[Tensor], tuple[Tensor, ...]]]:
    steps, units = tf.shape(rows)[0], weights.shape[0]
    weights = tf.cast(weights, _precision.get())
    product = partial(_product, precision=weights.dtype)

    def tape(width: int) -> Tensor:
        return tf.TensorArray(
            tf.float32, steps, element_shape=(None, width), clear_after_read=False
        )

    def loop(body: Callable[..., Any], reverse: bool, *carried: Any) -> Any:
        start, stop, stride = (steps - 1, -1, -1) if reverse else (0, steps, 1)
        return tf.while_loop(
            lambda t, *_: tf.not_equal(t, stop),
            lambda t, *rest: (t + stride, *body(t, *rest)),
            (start, *carried),
            parallel_iterations=1,
        )[1:]

    def forward(t: Tensor, h: Tensor, tapes: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        words = tf.gather(rows, t)
        z, r, recurrent = tf.split(product(h, weights) + tf.gather(gates, words), 3, axis=1)
        z, r = tf.sigmoid(z), tf.sigmoid(r)
        n = tf.tanh(tf.gather(candidate, words) + r * recurrent)
        change = h - n
        h = tf.ensure_shape(n + z * change, first.shape)
        kept = (h, z, r, n, recurrent, change)
        return h, [saved.write(t, value) for saved, value in zip(tapes, kept, strict=True)]

    _, (outputs, *tapes) = loop(forward, backwards, first, [tape(units) for _ in range(6)])
    states = outputs.stack()

    def gradient(d_states: Tensor) -> tuple[Tensor, ...]:
        transposed = tf.transpose(weights)
        d_states = tf.convert_to_tensor(d_states)

        def backward(t: Tensor, d_h: Tensor, d_gates: Tensor, d_ns: Tensor) -> tuple[Tensor, ...]:
            z, r, n, recurrent, change = (saved.read(t) for saved in tapes)
            d_h += d_states[t]
            passed = d_h * z
            d_n = tf.raw_ops.TanhGrad(y=n, dy=d_h - passed)
            d_z = tf.raw_ops.SigmoidGrad(y=z, dy=d_h * change)
            d_r = tf.raw_ops.SigmoidGrad(y=r, dy=d_n * recurrent)
            d_all = tf.concat([d_z, d_r, d_n * r], axis=1)
            d_h = tf.ensure_shape(passed + product(d_all, transposed), first.shape)
            return d_h, d_gates.write(t, d_all), d_ns.write(t, d_n)

        d_first, d_gates, d_ns = loop(
            backward, not backwards, tf.zeros_like(first), tape(3 * units), tape(units)
        )
        d_gates = d_gates.stack()
        # Step t read the state of the step before it; the first step read `first`.
        read, later, opening = (
            (states[1:], d_gates[:-1], d_gates[-1])
            if backwards
            else (states[:-1], d_gates[1:], d_gates[0])
        )
        d_weights = product(first, opening, transpose_a=True) + product(
            tf.reshape(read, [-1, units]), tf.reshape(later, [-1, 3 * units]), transpose_a=True
        )
        by_word = partial(
            tf.math.unsorted_segment_sum, segment_ids=rows, num_segments=tf.shape(gates)[0]
        )
        return by_word(d_gates), by_word(d_ns.stack()), d_weights, d_first

    return states, gradient
