import keras
import numpy as np
import pytest

from reproduce.models import recurrent
from reproduce.models.lstm import BiLSTM, ForwardLSTM
from tests.models.tools import D_REAL, ROWS, D, call, close, normal, numpy_lstm

tensorflow_only = pytest.mark.skipif(keras.backend.backend() != "tensorflow", reason="TensorFlow")


@pytest.mark.parametrize("tuned", [pytest.param(True, marks=tensorflow_only), False])
def test_both_paths_compute_the_equations(tuned, monkeypatch):
    monkeypatch.setattr(recurrent, "tuned_path_applies", lambda: tuned)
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
        monkeypatch.setattr(recurrent, "tuned_path_applies", lambda: tuned)
        with tf.GradientTape() as tape:
            states = layer(vectors * 1, tf.constant(D_REAL)) * direction
        return map(tf.convert_to_tensor, tape.gradient(states, [vectors, *layer.weights]))

    for fused, stock in zip(gradients(True), gradients(False), strict=True):
        close(fused, stock.numpy())


@pytest.mark.parametrize(("memory", "remembers"), [(None, False), (300, True)])
def test_with_memory_an_untrained_lstm_still_knows_a_distant_token(memory, remembers):
    keras.utils.set_random_seed(0)
    texts = np.zeros((2, 200, 6), "float32")
    texts[0, 0] = 1
    marked, plain = keras.ops.convert_to_numpy(ForwardLSTM(16, memory)(texts))
    assert (abs(marked - plain)[-1].max() > 0.01 * abs(marked - plain)[0].max()) == remembers
