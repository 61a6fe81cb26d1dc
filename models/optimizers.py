"""A training step's update: sum repeated rows, clip by the global norm, and apply a rule.

Keras's optimisers square an embedding's gradient slices before they sum repeated words, which
makes the steps of frequent words far too large. So any of them gets the sums.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import keras
from keras import ops

from reproduce.common.value_types import Positive, Share
from reproduce.models import paths
from reproduce.models.inputs import Tensor
from reproduce.models.tools import masked


class Gradient(NamedTuple):
    place: int  # of its weight
    rows: Tensor  # distinct; None where `values` is for the whole weight
    values: Tensor


class Optimizer:
    """`rule` is our `Adam`, or a Keras optimiser that is not yet built. With our `Adam`, each
    weight may have its own share of the learning rate.
    """

    def __init__(
        self,
        weights: Sequence[keras.Variable],
        rule: Any,
        clip_norm: float,
        lazy: bool = False,
        rate_shares: Sequence[float] | None = None,
    ) -> None:
        self._rate_shares = rate_shares
        self._weights, self._rule = list(weights), rule
        self._clip_norm, self._lazy = clip_norm, lazy
        rule.build(self._weights)
        self.can_be_replayed = isinstance(rule, Adam)  # Keras's copy numbers to the device
        self.variables: list[keras.Variable] = list(rule.variables)

    def apply(self, gradients: Sequence[Tensor], rate: Tensor) -> None:
        """Take one step. A gradient is a tensor, TensorFlow's `IndexedSlices`, or None."""
        summed = [_summed(at, one) for at, one in enumerate(gradients) if one is not None]
        norm = _global_norm([one.values for one in summed])
        scale = masked(self._clip_norm / norm, norm > self._clip_norm, 1.0)
        # A gradient that explodes past float32 cannot be clipped, and must not reach the weights.
        is_finite = norm < math.inf
        products = _scaled([one.values for one in summed], scale)
        clipped = [one._replace(values=new) for one, new in zip(summed, products, strict=True)]
        if isinstance(self._rule, Adam):
            self._rule.update(clipped, is_finite, rate, self._lazy, self._rate_shares)
            return
        weights = [self._weights[one.place] for one in clipped]
        self._rule.learning_rate.assign(rate)
        usable = [_zero_unless(is_finite, one) for one in clipped]
        self._rule.apply([*map(_dense, usable, weights)], weights)


def _global_norm(gradients: Sequence[Tensor]) -> Tensor:
    if paths.on_torch():
        import torch

        return torch.nn.utils.get_total_norm(gradients)
    return ops.sqrt(sum(ops.sum(ops.square(one)) for one in gradients))


def _scaled(gradients: Sequence[Tensor], scale: Tensor) -> Sequence[Tensor]:
    if paths.on_torch():
        import torch

        # Its fused kernels need a gradient to be laid out as its weight is.
        return list(torch._foreach_mul([one.contiguous() for one in gradients], scale))
    return [one * scale for one in gradients]


def _zero_unless(is_finite: Tensor, gradient: Gradient) -> Gradient:
    return gradient._replace(values=masked(gradient.values, is_finite, 0.0))


def _summed(place: int, gradient: Tensor) -> Gradient:
    if type(gradient).__name__ != "IndexedSlices":
        return Gradient(place, None, gradient)
    import tensorflow as tf

    rows, which = tf.unique(gradient.indices)
    values = tf.math.unsorted_segment_sum(gradient.values, which, tf.size(rows))
    return Gradient(place, rows, values)


def _dense(gradient: Gradient, weight: keras.Variable) -> Tensor:
    if gradient.rows is None:
        return gradient.values
    return ops.segment_sum(gradient.values, gradient.rows, weight.shape[0])


class Adam:
    """Keras's equations, by the backend's fused kernel. It can be lazy: the word table's rows then
    move only at the steps whose batch has their word.
    """

    def __init__(self, beta_1: Share = 0.9, beta_2: Share = 0.999, epsilon: Positive = 1e-8):
        self._beta_1, self._beta_2, self._epsilon = beta_1, beta_2, epsilon

    def build(self, weights: Sequence[keras.Variable]) -> None:
        self._count = keras.Variable(0, dtype="int32", trainable=False)
        self._moments = [
            (*(keras.Variable(ops.zeros(weight.shape), trainable=False) for _ in "mv"), weight)
            for weight in weights
        ]
        self.variables = [self._count, *(moment for m_v in self._moments for moment in m_v[:2])]

    def update(
        self,
        gradients: Sequence[Gradient],
        is_finite: Tensor,
        rate: Tensor,
        lazy: bool,
        shares: Sequence[float] | None,
    ) -> None:
        self._count.assign_add(ops.ones_like(self._count))
        count = ops.cast(self._count, "float32")
        corrected = rate * ops.sqrt(1 - self._beta_2**count) / (1 - self._beta_1**count)
        by_share: dict[float, list[Gradient]] = defaultdict(list)
        for gradient in gradients:
            share = shares[gradient.place] if shares else 1.0
            if lazy and self._moments[gradient.place][2].name == "table":
                update = self._update_touched if gradient.rows is None else self._update_rows
                update(_zero_unless(is_finite, gradient), corrected * share)
            else:
                by_share[share].append(gradient)
        fused = self._fused_on_torch if paths.on_torch() else self._fused_on_tensorflow
        for share, some in by_share.items():
            fused(some, is_finite, corrected if share == 1 else corrected * share)

    def _changes(self, m: Tensor, v: Tensor, gradient: Tensor, rate: Tensor) -> list[Tensor]:
        """To the two moments and to the weight."""
        d_m = (gradient - m) * (1 - self._beta_1)
        d_v = (ops.square(gradient) - v) * (1 - self._beta_2)
        return [d_m, d_v, -rate * (m + d_m) / (ops.sqrt(v + d_v) + self._epsilon)]

    def _update_touched(self, gradient: Gradient, rate: Tensor) -> None:
        m, v, _ = variables = self._moments[gradient.place]
        touched = ops.any(ops.cast(gradient.values, "bool"), axis=-1, keepdims=True)
        changes = self._changes(m.value, v.value, gradient.values, rate)
        changes = [masked(change, touched, 0.0) for change in changes]
        for variable, change in zip(variables, changes, strict=True):
            variable.assign_add(change)

    def _update_rows(self, gradient: Gradient, rate: Tensor) -> None:
        import tensorflow as tf

        m, v, _ = variables = self._moments[gradient.place]
        touched = tf.reduce_any(tf.not_equal(gradient.values, 0), axis=-1)
        rows, values = (tf.boolean_mask(part, touched) for part in gradient[1:])
        changes = self._changes(tf.gather(m.value, rows), tf.gather(v.value, rows), values, rate)
        for variable, change in zip(variables, changes, strict=True):
            variable.value.scatter_nd_add(rows[:, None], change)

    def _fused_on_tensorflow(
        self, gradients: Sequence[Gradient], is_finite: Tensor, rate: Tensor
    ) -> None:
        import tensorflow as tf

        for gradient in gradients:
            m, v, weight = self._moments[gradient.place]
            tf.raw_ops.ResourceApplyAdam(
                var=weight.value.handle,
                m=m.value.handle,
                v=v.value.handle,
                beta1_power=0.0,  # `rate` holds the bias correction already
                beta2_power=0.0,
                lr=rate,
                beta1=self._beta_1,
                beta2=self._beta_2,
                epsilon=self._epsilon,
                grad=_dense(_zero_unless(is_finite, gradient), weight),
            )

    def _fused_on_torch(
        self, gradients: Sequence[Gradient], is_finite: Tensor, rate: Tensor
    ) -> None:
        import torch

        from reproduce.models.pytorch.constants import constant

        variables = [self._moments[gradient.place] for gradient in gradients]
        m, v, weights = ([one.value for one in kind] for kind in zip(*variables, strict=True))
        # `rate` holds the bias correction already, and at so late a step PyTorch adds none.
        steps = [constant(1e9, like=rate)] * len(weights)
        torch._fused_adam_(
            weights,
            [gradient.values for gradient in gradients],
            m,
            v,
            [],
            steps,
            lr=rate,
            beta1=self._beta_1,
            beta2=self._beta_2,
            eps=self._epsilon,
            weight_decay=0.0,
            amsgrad=False,
            maximize=False,
            found_inf=masked(constant(0.0, like=rate), is_finite, 1.0),
        )
