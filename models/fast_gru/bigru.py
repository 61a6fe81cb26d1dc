"""A GRU for TensorFlow on a CPU. It computes the function of `keras.layers.GRU`.

The input projection leaves the time loop, and is made once for each distinct word. The backward
pass is written out, so the loop carries only the state's gradient, and the recurrent weights'
gradient is one product for each stretch of steps. The two directions run side by side.

The products can take bfloat16 operands. Weights, states and all else stay in float32.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import tensorflow as tf

from reproduce.common import backend
from reproduce.models.fast_gru import loops
from reproduce.models.fast_gru.loops import STRETCH, TAPES
from reproduce.models.inputs import Tensor

COMPILED_FROM = 32  # units; smaller layers are toys, whose runs end before compiling has paid
Projection = Callable[[Tensor], Tensor]  # a kernel to a table of projected inputs [rows, 3 * units]


@dataclass(frozen=True)
class Mode:
    precision: str = "float32"  # of the products' operands
    compiled: bool | None = None  # None chooses by the layer's size
    gradients: bool = True  # whether to keep what the written-out backward pass needs


# TensorFlow can save these loops, and differentiate them by itself.
_PLAIN_LOOPS = Mode(compiled=False, gradients=False)
_mode: ContextVar[Mode | None] = ContextVar("mode", default=None)


@contextmanager
def computing(
    precision: str = "float32", compiled: bool | None = None, gradients: bool = True
) -> Iterator[None]:
    """Set the mode of the layers that are called or traced meanwhile."""
    token = _mode.set(Mode(precision, compiled, gradients))
    try:
        yield
    finally:
        _mode.reset(token)


def operand(tensor: Tensor) -> Tensor:
    return tf.cast(tensor, (_mode.get() or Mode()).precision)


def bigru(
    cells: Sequence[Any],
    vectors: Tensor,
    index: Tensor,
    token_mask: Tensor,
    firsts: Sequence[Tensor],
    training: bool,
) -> list[Tensor]:
    """Each direction's states [batch, time, units], with the weights of two `GRUCell`s."""
    if index is None:
        table, places = operand(tf.reshape(vectors, [-1, vectors.shape[-1]])), None
    else:
        used, places = tf.unique(tf.reshape(index, [-1]))
        if backend.uses_onednn():
            used = tf.pad(used, [[0, -tf.size(used) % 256]])
        table = operand(tf.gather(vectors, used))
    return projected_bigru(
        cells,
        lambda kernel: tf.matmul(table, operand(kernel)),
        places,
        token_mask,
        firsts,
        training,
    )


def projected_bigru(
    cells: Sequence[Any],
    project: Projection,
    places: Tensor,
    token_mask: Tensor,
    firsts: Sequence[Tensor],
    training: bool,
) -> list[Tensor]:
    """`places` gives each token's row of the projected table. Without it, each has its own."""
    mode = _mode.get() or (Mode() if training else _PLAIN_LOOPS)
    ahead, back = (_Direction(places, token_mask, backwards, mode) for backwards in (False, True))

    def both(*tensors: Tensor) -> tuple[list[Tensor], Callable[..., list[Tensor]]]:
        given = _in_turn([tf.stop_gradient(one) for one in tensors] if mode.gradients else tensors)
        ahead_states, ahead_gradient = ahead.scan(*given[:4])
        back_states, back_gradient = back.scan(*given[4:])

        def gradient(*d_states: Tensor) -> list[Tensor]:
            d_ahead, d_back = _in_turn(d_states)
            return _in_turn([*ahead_gradient(d_ahead), *back_gradient(d_back)])

        return _in_turn([ahead_states, back_states]), gradient

    tensors = []
    for cell, first in zip(cells, firsts, strict=True):
        kernel, *others = map(tf.convert_to_tensor, (cell.kernel, cell.recurrent_kernel, cell.bias))
        tensors += [project(kernel), *others, first]
    if mode.gradients:
        return list(tf.custom_gradient(both)(*tensors))
    states, _ = both(*tensors)
    return states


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


class _Direction:
    """One direction over one batch. Its indices are [stretch, step, batch], in reading order."""

    def __init__(self, places: Tensor, token_mask: Tensor, backwards: bool, mode: Mode) -> None:
        self._mode, self._shares_rows = mode, places is not None
        batch, steps = tf.unstack(tf.shape(token_mask))
        order = slice(None, None, -1 if backwards else 1)

        def in_stretches(tokens: Tensor) -> Tensor:
            by_step = tf.transpose(tf.reshape(tokens, [batch, steps]))[order]
            return tf.reshape(
                tf.pad(by_step, [[0, -steps % STRETCH], [0, 0]]), [-1, STRETCH, batch]
            )

        tokens = tf.range(batch * steps)
        self._mask, self._tokens = in_stretches(token_mask), in_stretches(tokens)
        self._rows = in_stretches(places) if self._shares_rows else self._tokens
        self._counts = tf.minimum(STRETCH, tf.range(steps, 0, -STRETCH))
        # [batch, time]: each token's place in reading order.
        self._read_at = tf.transpose(tf.reshape(tokens, [steps, batch])[order])

    def scan(
        self, table: Tensor, weights: Tensor, bias: Tensor, first: Tensor
    ) -> tuple[Tensor, Callable[[Tensor], Sequence[Tensor]]]:
        """The states, and a function from their gradient to those of the four arguments."""
        units, precision, keep = weights.shape[0], self._mode.precision, self._mode.gradients
        forward, backward = loops.forward, loops.backward
        if units >= COMPILED_FROM if self._mode.compiled is None else self._mode.compiled:
            forward, backward = map(loops.compiled, (forward, backward))
        stretches, weights = tf.size(self._counts), tf.cast(weights, precision)

        def read(at: Tensor, h: Tensor, tapes: list[Tensor]) -> tuple[Tensor, ...]:
            inputs = tf.gather(table, self._rows[at])
            h, *kept = forward(self._counts[at], inputs, self._mask[at], weights, bias, h, keep)
            tapes = [tape.write(at, value) for tape, value in zip(tapes, kept, strict=True)]
            return at + 1, tf.ensure_shape(h, first.shape), tapes

        empty = [_tape(stretches, units, tf.float32) for _ in range(1 + TAPES * keep)]
        _, _, (states, *tapes) = tf.while_loop(
            lambda at, *_: at < stretches, read, (0, first, empty), parallel_iterations=1
        )

        def gradient(d_states: Tensor) -> Sequence[Tensor]:
            d_states, transposed = _flat(d_states), tf.transpose(weights)

            def undo(
                at: Tensor, d_inputs: Tensor, d_weights: Tensor, d_bias: Tensor, d_h: Tensor
            ) -> tuple[Tensor, ...]:
                count, kept = self._counts[at], [tape.read(at) for tape in tapes]
                d_new = tf.gather(d_states, self._tokens[at])
                d_h, d_x, d_product = backward(count, d_new, kept, transposed, d_h)
                before, d_product = _flat(kept[0][:count]), _flat(d_product[:count])
                d_weights += loops.product(before, d_product, precision, transpose_a=True)
                d_bias += _column_sums(d_product)
                d_h = tf.ensure_shape(d_h, first.shape)
                return at - 1, d_inputs.write(at, d_x), d_weights, d_bias, d_h

            zeros = [tf.zeros_like(tensor, tf.float32) for tensor in (weights, bias[1], first)]
            start = (stretches - 1, _tape(stretches, 3 * units, table.dtype), *zeros)
            _, d_inputs, d_weights, d_bias, d_first = tf.while_loop(
                lambda at, *_: at >= 0, undo, start, parallel_iterations=1
            )
            d_table = self._by_row(d_inputs.stack(), table)
            return [d_table, d_weights, tf.stack([_column_sums(d_table), d_bias]), d_first]

        return tf.gather(_flat(states.stack()), self._read_at), gradient

    def _by_row(self, d_inputs: Tensor, table: Tensor) -> Tensor:
        if not self._shares_rows:
            return tf.gather(_flat(d_inputs), tf.reshape(self._read_at, [-1]))
        # A frequent word's row sums many gradients, which bfloat16 would round away.
        rows = tf.where(self._mask, self._rows, -1)
        summed = tf.math.unsorted_segment_sum(
            tf.cast(d_inputs, tf.float32), rows, tf.shape(table)[0]
        )
        return tf.cast(summed, table.dtype)


def _tape(stretches: Tensor, width: int, kind: Any) -> Tensor:
    shape = (STRETCH, None, width)
    return tf.TensorArray(kind, stretches, clear_after_read=False, element_shape=shape)


def _column_sums(rows: Tensor) -> Tensor:
    """A product is faster than a reduction, and adds bfloat16 in float32."""
    return tf.cast(tf.matmul(tf.ones([1, tf.shape(rows)[0]], rows.dtype), rows)[0], tf.float32)


def _flat(tensor: Tensor) -> Tensor:
    return tf.reshape(tensor, [-1, tensor.shape[-1]])
