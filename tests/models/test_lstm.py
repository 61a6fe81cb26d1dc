import keras
import numpy as np
import pytest

from reproduce.models import paths
from reproduce.models.lstm import BiLSTM, ForwardLSTM
from tests.models.tools import D_REAL, ROWS, D, call, close, normal, numpy_lstm

pytestmark = pytest.mark.torch
tensorflow_only = pytest.mark.skipif(keras.backend.backend() != "tensorflow", reason="TensorFlow")


@pytest.mark.parametrize("tuned", [pytest.param(True, marks=tensorflow_only), False])
def test_both_paths_compute_the_equations(tuned, monkeypatch):
    monkeypatch.setattr(paths, "tuned_path_applies", lambda: tuned)
    layer = BiLSTM(4)
    found, weights = call(layer, 5 * D, D_REAL), layer.get_weights()
    for row, d, _ in ROWS:
        ahead, back = numpy_lstm(5 * d, *weights[:3]), numpy_lstm(5 * d[::-1], *weights[3:])[::-1]
        close(found[row, : len(d)], np.hstack([ahead, back]))


@tensorflow_only
def test_the_fused_kernel_has_the_gradients_of_stock_keras(monkeypatch):
    import tensorflow as tf

    layer, vectors, direction = BiLSTM(4), tf.Variable(D), normal(3, 7, 8) * D_REAL[..., None]
    call(layer, D, D_REAL)

    def gradients(tuned):
        monkeypatch.setattr(paths, "tuned_path_applies", lambda: tuned)
        with tf.GradientTape() as tape:
            states = layer(vectors * 1, tf.constant(D_REAL)) * direction
        return map(tf.convert_to_tensor, tape.gradient(states, [vectors, *layer.weights]))

    for fused, stock in zip(gradients(True), gradients(False), strict=True):
        close(fused, stock.numpy())


def test_with_memory_each_unit_starts_to_forget_at_its_own_pace():
    layer, texts = ForwardLSTM(3, memory=100), np.zeros((2, 11, 6), "float32")
    layer.build(texts.shape)
    kernel, recurrent_kernel, bias = layer.get_weights()
    layer.set_weights([abs(kernel), 0 * recurrent_kernel, bias])
    texts[:, 0] = 1
    real = keras.ops.convert_to_tensor(np.arange(11) < np.array([[1], [11]]))
    _, cells = layer.last_state(keras.ops.convert_to_tensor(texts), real)
    at_once, ten_later = keras.ops.convert_to_numpy(cells)
    spans = np.array([1, 10, 100])
    close(ten_later / at_once, (spans / (spans + 1)) ** 10)
