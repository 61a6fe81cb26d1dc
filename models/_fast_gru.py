"""A GRU for TensorFlow on a CPU. It computes the function of `keras.layers.GRU`.

Four things make it fast. The input projection leaves the time loop, and is made once for each
distinct word. The backward pass is written out, so the loop carries only the state's gradient.
The recurrent weights' gradient is one large product after the loop. The two directions run
side by side.

The products can take bfloat16 operands. Weights, states and all else stay in float32.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

import tensorflow as tf

from reproduce.models import _gru_loops
from reproduce.models.inputs import Tensor

_HOLD = 1e4  # an update gate driven this hard is exactly 1, and passes the state on unchanged
_mode = ContextVar("mode", default=("float32", False))


@contextmanager
def computing(precision: str = "float32", compiled: bool = False) -> Iterator[None]:
    """Set the products' operand type and the kind of loop, for GRUs called or traced meanwhile."""
    token = _mode.set((precision, compiled))
    try:
        yield
    finally:
        _mode.reset(token)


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


def _projected(table: Tensor, cell: Any) -> tuple[Tensor, Tensor, Tensor]:
    """What each row adds to the recurrent product and after the reset gate, with one more row
    for padding; and the recurrent weights.
    """
    units = cell.units
    input_bias, recurrent_bias = tf.unstack(tf.convert_to_tensor(cell.bias))
    kernel = tf.convert_to_tensor(cell.kernel)
    precision, _ = _mode.get()
    projected = tf.nn.bias_add(_gru_loops.product(table, kernel, precision), input_bias)
    gates, candidate = tf.split(projected, [2 * units, units], axis=1)
    gates = tf.nn.bias_add(tf.pad(gates, [[0, 0], [0, units]]), recurrent_bias)
    gates = tf.concat([gates, [[_HOLD] * units + [0.0] * 2 * units]], axis=0)
    return gates, tf.pad(candidate, [[0, 1], [0, 0]]), tf.convert_to_tensor(cell.recurrent_kernel)


def _scan(
    rows: Tensor, backwards: bool, gates: Tensor, candidate: Tensor, weights: Tensor, first: Tensor
) -> tuple[Tensor, Callable[[Tensor], tuple[Tensor, ...]]]:
    precision, compiled = _mode.get()
    units, product = weights.shape[0], partial(_gru_loops.product, precision=precision)
    loops = _gru_loops.compiled if compiled else _gru_loops.plain
    states, back = loops(rows, backwards, (gates, candidate), tf.cast(weights, precision), first)

    def gradient(d_states: Tensor) -> tuple[Tensor, ...]:
        d_first, d_gates, d_ns = back(tf.convert_to_tensor(d_states))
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
        return by_word(d_gates), by_word(d_ns), d_weights, d_first

    return states, gradient
