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


def masked(scores: Tensor, mask: Tensor) -> Tensor:
    return ops.where(mask, scores, NEVER)


def log_attention(scores: Tensor, token_mask: Tensor) -> Tensor:
    return ops.log_softmax(masked(scores, token_mask), axis=-1)


def dot(left: Tensor, right: Tensor) -> Tensor:
    """[batch, i, width] and [batch, j, width] to the [batch, i, j] dot products."""
    if keras.backend.backend() == "tensorflow":
        import tensorflow as tf

        # No transposed copy in either pass, and half of the batch for each of two cores.
        sizes = [tf.shape(left)[0] // 2, -1]
        halves = zip(tf.split(left, sizes), tf.split(right, sizes), strict=True)
        return tf.concat([tf.matmul(*half, transpose_b=True) for half in halves], axis=0)
    return ops.matmul(left, ops.swapaxes(right, 1, 2))


def products(states: Tensor, key: Tensor) -> Tensor:
    """[batch, j, width] and one key [batch, width] to the [batch, j] dot products."""
    return ops.matmul(states, key[:, :, None])[:, :, 0]


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """Over the last axis of `scores` [batch, i, j], where `mask` [batch, j] is true."""
    return ops.softmax(scores + masked(0.0, mask)[:, None, :], axis=-1)


def attend(scores: Tensor, values: Tensor, mask: Tensor) -> Tensor:
    """Average `values` [batch, j, width] by a masked softmax of `scores` [batch, i, j]."""
    return ops.matmul(masked_softmax(scores, mask), values)


def looked_at(states: Tensor, key: Tensor, token_mask: Tensor) -> tuple[Tensor, Tensor]:
    """One key [batch, width] attends over `states` [batch, j, width]. Returns the log attention
    [batch, j], and the states' weighted mean [batch, width].
    """
    attention = log_attention(products(states, key), token_mask)
    return attention, weighted(states, attention)


def weighted(states: Tensor, attention: Tensor) -> Tensor:
    return ops.matmul(ops.exp(attention)[:, None, :], states)[:, 0]
