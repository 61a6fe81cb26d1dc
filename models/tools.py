"""What the layers share: registration, dropout, and softmax over real tokens."""

import keras
from keras import ops

from reproduce.models.inputs import Tensor

Shape = tuple[int | None, ...]
# The log of nothing. Finite, so that sums and gradients never meet NaN.
NEVER = -1e9
register = keras.saving.register_keras_serializable(package="reproduce")


def dropped(states: Tensor, rate: float, name: str) -> Tensor:
    return keras.layers.Dropout(rate, name=f"{name}_dropout")(states) if rate else states


def hide(scores: Tensor, mask: Tensor) -> Tensor:
    return ops.where(mask, scores, NEVER)


def log_attention(scores: Tensor, real: Tensor) -> Tensor:
    return ops.log_softmax(hide(scores, real), axis=-1)


def dot(left: Tensor, right: Tensor) -> Tensor:
    """[batch, m, width] and [batch, n, width] to the [batch, m, n] dot products."""
    if keras.backend.backend() == "tensorflow":
        import tensorflow as tf

        # No transposed copy in either pass, and half of the batch for each of two cores.
        sizes = [tf.shape(left)[0] // 2, -1]
        halves = zip(tf.split(left, sizes), tf.split(right, sizes), strict=True)
        return tf.concat([tf.matmul(*half, transpose_b=True) for half in halves], axis=0)
    return ops.matmul(left, ops.swapaxes(right, 1, 2))


def products(states: Tensor, key: Tensor) -> Tensor:
    """[batch, n, width] and one key [batch, width] to the [batch, n] dot products."""
    return ops.matmul(states, key[:, :, None])[:, :, 0]


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """Over the last axis of `scores` [batch, m, n], where `mask` [batch, n] is true."""
    return ops.softmax(scores + hide(0.0, mask)[:, None, :], axis=-1)


def attend(scores: Tensor, values: Tensor, mask: Tensor) -> Tensor:
    """Average `values` [batch, n, width] by a masked softmax of `scores` [batch, m, n]."""
    return ops.matmul(masked_softmax(scores, mask), values)


def looked_at(states: Tensor, key: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
    """One key [batch, width] attends over `states` [batch, n, width]. Returns the log attention
    [batch, n], and the states' weighted mean [batch, width].
    """
    attention = log_attention(products(states, key), real)
    return attention, weighted(states, attention)


def weighted(states: Tensor, attention: Tensor) -> Tensor:
    return ops.matmul(ops.exp(attention)[:, None, :], states)[:, 0]
