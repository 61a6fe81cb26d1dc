"""McR²'s G = [p; o; p * o; p * q] times a kernel, on TensorFlow, without building G.

o is an average of the query's few states, so they can be projected in its place. q is the same
for a whole document, so p * q only rescales p's kernel. That halves the product.
"""

import tensorflow as tf

from reproduce.models.fast_gru.bigru import Projection, operand
from reproduce.models.inputs import Tensor


def projection(p: Tensor, u: Tensor, attention: Tensor, q: Tensor, extra: Tensor) -> Projection:
    """`attention` [batch, m, n] gives o from `u`, `q` is [batch, 1, width], and `extra` is None
    or further columns of G.
    """
    width = p.shape[-1]
    p, u, attention = map(operand, (p, u, attention))
    others = [p * tf.matmul(attention, u), *([] if extra is None else [operand(extra)])]
    shared = tf.concat(others, axis=-1)
    shared = tf.reshape(shared, [-1, shared.shape[-1]])
    own = tf.concat([p, attention], axis=-1)

    def project(kernel: Tensor) -> Tensor:
        for_p, for_o, for_po, for_pq, for_extra = tf.split(kernel, [width] * 4 + [-1])
        rescaled = for_p + q[:, 0, :, None] * for_pq
        own_kernels = tf.concat([operand(rescaled), tf.matmul(u, operand(for_o))], axis=1)
        projected = tf.reshape(tf.matmul(own, own_kernels), [-1, kernel.shape[-1]])
        return projected + tf.matmul(shared, operand(tf.concat([for_po, for_extra], axis=0)))

    return project
