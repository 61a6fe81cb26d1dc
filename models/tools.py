"""What the layers share: registration, dropout, masking, look-ups and products."""

import keras
from keras import ops

from reproduce.models import paths
from reproduce.models.inputs import Tensor

Shape = tuple[int | None, ...]
# The log of nothing. Finite, so that sums and gradients never meet NaN.
NEVER = -1e9
register = keras.saving.register_keras_serializable(package="reproduce")


def dropped(states: Tensor, rate: float, name: str) -> Tensor:
    return keras.layers.Dropout(rate, name=f"{name}_dropout")(states) if rate else states


def masked(values: Tensor, mask: Tensor, otherwise: float = NEVER) -> Tensor:
    """Use this, and not `ops.where` with a number, which makes PyTorch wait for a GPU."""
    if paths.on_torch():
        from reproduce.models.pytorch.constants import constant

        values = ops.convert_to_tensor(values)
        return ops.where(mask, values, constant(otherwise, like=values))
    return ops.where(mask, values, otherwise)


def rows_at(table: Tensor, index: Tensor) -> Tensor:
    """Of a table [rows, width]. `ops.take` would spend several kernels on negative indices."""
    if paths.on_torch():
        import torch

        return torch.nn.functional.embedding(*map(ops.convert_to_tensor, (index, table)))
    if paths.on_tensorflow():
        import tensorflow as tf

        return tf.gather(table, index)
    return ops.take(table, index, axis=0)


def log_attention(scores: Tensor, token_mask: Tensor) -> Tensor:
    return ops.log_softmax(masked(scores, token_mask), axis=-1)


def operand(tensor: Tensor) -> Tensor:
    """In the precision that the step takes for its large products."""
    if not paths.tuned_path_applies():
        return tensor
    from reproduce.models.fast_gru import bigru

    return bigru.operand(tensor)


def dot(left: Tensor, right: Tensor) -> Tensor:
    """[batch, i, width] and [batch, j, width] to the [batch, i, j] dot products."""
    if paths.tuned_path_applies():
        import tensorflow as tf

        # No transposed copy in either pass, and half of the batch for each of two cores.
        sizes = [tf.shape(left)[0] // 2, -1]
        halves = zip(tf.split(left, sizes), tf.split(right, sizes), strict=True)
        return tf.concat([tf.matmul(*half, transpose_b=True) for half in halves], axis=0)
    return ops.matmul(left, ops.transpose(right, (0, 2, 1)))


def products(states: Tensor, key: Tensor) -> Tensor:
    """[batch, j, width] and one key [batch, width] to the [batch, j] dot products."""
    return ops.matmul(states, key[:, :, None])[:, :, 0]


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """Over the last axis of `scores` [batch, i, j], where `mask` [batch, j] is true."""
    penalty = ops.cast(masked(ops.zeros_like(mask, "float32"), mask), scores.dtype)
    return ops.softmax(scores + penalty[:, None, :], axis=-1)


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
