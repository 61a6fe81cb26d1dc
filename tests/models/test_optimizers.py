import keras
import numpy as np
import pytest
from keras import ops

from reproduce.models.optimizers import Adam, Optimizer
from tests.models.tools import close, normal

pytestmark = [pytest.mark.torch, pytest.mark.gpu]


def as_gradient(rows, values):
    """What the backend gives for an embedding: on TensorFlow, a slice for each use of a word."""
    if keras.backend.backend() == "tensorflow":
        import tensorflow as tf

        return tf.IndexedSlices(tf.constant(values), tf.constant(rows), tf.constant([5, 3]))
    return ops.array(np.eye(5, dtype="float32")[rows].T @ values)


@pytest.mark.parametrize(
    ("rule", "lazy"), [(Adam, False), (Adam, True), (keras.optimizers.Adam, False)]
)
@pytest.mark.parametrize("clip", [1.0, 1000.0])
def test_adam_sums_repeated_words_and_clips_the_global_norm(rule, lazy, clip):
    expected = [normal(5, 3), normal(4)]
    weights = [keras.Variable(w, name=n) for w, n in zip(expected, ("table", "b"), strict=True)]
    adam, moments = (
        Optimizer(weights, rule(epsilon=1e-8), clip, lazy),
        [np.zeros((2, *w.shape)) for w in expected],
    )
    for step, rows in enumerate(([0, 0, 0, 1], [1, 2, 2, 2], [0, 4, 4, 4]), 1):
        values, dense = normal(4, 3), normal(4)
        adam.apply([as_gradient(rows, values), ops.array(dense)], ops.array(0.1))
        gradients = [np.eye(5)[rows].T @ values, dense]
        scale = min(1, clip / np.sqrt(sum((g**2).sum() for g in gradients)))
        for w, (m, v), g in zip(expected, moments, gradients, strict=True):
            at = np.unique(rows) if lazy and w.ndim == 2 else slice(None)
            m[at] = 0.9 * m[at] + 0.1 * scale * g[at]
            v[at] = 0.999 * v[at] + 0.001 * (scale * g[at]) ** 2
            w[at] -= 0.1 * m[at] / (1 - 0.9**step) / (np.sqrt(v[at] / (1 - 0.999**step)) + 1e-8)
    for weight, wanted in zip(weights, expected, strict=True):
        close(weight.numpy(), wanted, 1e-4)


def test_a_gradient_that_overflows_spoils_no_weight():
    weight = keras.Variable(np.ones(2, "float32"))
    optimiser = Optimizer([weight], Adam(), 5.0)
    optimiser.apply([keras.ops.array([np.inf, 1.0])], ops.array(0.1))
    assert weight.numpy().tolist() == [1, 1]
    optimiser.apply([keras.ops.array([1.0, 1.0])], ops.array(0.1))
    assert (weight.numpy() < 1).all()


def test_sgd_with_momentum_follows_its_equation():
    expected, velocity = normal(5, 3), np.zeros((5, 3))
    table = keras.Variable(expected)
    sgd = Optimizer([table], keras.optimizers.SGD(momentum=0.5), 1000.0)
    for rate, rows in ((0.1, [0, 0, 0, 1]), (0.05, [1, 2, 2, 2])):
        values = normal(4, 3)
        sgd.apply([as_gradient(rows, values)], rate)
        velocity = 0.5 * velocity - rate * np.eye(5)[rows].T @ values
        expected = expected + velocity
    close(table.numpy(), expected)


def test_each_weight_may_have_its_share_of_the_rate():
    weights = [keras.Variable(np.zeros(2, "float32")) for _ in range(2)]
    optimiser = Optimizer(weights, Adam(), 10.0, rate_shares=[1.0, 20.0])
    optimiser.apply([keras.ops.ones(2)] * 2, keras.ops.convert_to_tensor(np.float32(0.01)))
    assert [weight.numpy()[0] for weight in weights] == pytest.approx([-0.01, -0.2], rel=1e-3)
