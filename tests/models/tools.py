import numpy as np
from keras import ops

from tests.randomness import RNG


def normal(*shape):
    return RNG.normal(size=shape).astype("float32")


def mask_of(lengths):
    return np.arange(max(lengths)) < np.array(lengths)[:, None]


def softmax(scores, axis=-1):
    weights = np.exp(scores - scores.max(axis, keepdims=True))
    return weights / weights.sum(axis, keepdims=True)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def randomise(layer, scale=0.5):
    """Fresh biases are zero, which would hide padding that leaks."""
    layer.set_weights([scale * normal(*weight.shape) for weight in layer.get_weights()])


def close(found, expected, tolerance=2e-5):
    found = found if isinstance(found, np.ndarray) else ops.convert_to_numpy(found)
    np.testing.assert_allclose(found, expected, rtol=tolerance * 10, atol=tolerance)


def numpy_gru(inputs, kernel, recurrent, bias, state):
    """cuDNN's form: the reset gate acts after the recurrent product."""
    states = []
    for x in inputs:
        xz, xr, xn = np.split(x @ kernel + bias[0], 3)
        hz, hr, hn = np.split(state @ recurrent + bias[1], 3)
        z = sigmoid(xz + hz)
        state = z * state + (1 - z) * np.tanh(xn + sigmoid(xr + hr) * hn)
        states.append(state)
    return np.array(states)


def numpy_lstm_step(x, state, kernel, recurrent, bias):
    h, c = state
    i, f, new, o = np.split(x @ kernel + h @ recurrent + bias, 4)
    c = sigmoid(f) * c + sigmoid(i) * np.tanh(new)
    return sigmoid(o) * np.tanh(c), c


def numpy_lstm(inputs, *weights):
    state, states = (np.zeros(len(weights[1])),) * 2, []
    for x in inputs:
        state = numpy_lstm_step(x, state, *weights)
        states.append(state[0])
    return np.array(states)


def values(layer, *names):
    return [ops.convert_to_numpy(getattr(layer, name)) for name in names]


LENGTHS = [(7, 2), (3, 4), (1, 1)]
D, Q = (np.random.default_rng(n).normal(size=(3, n, 6)).astype("float32") for n in (7, 4))
D_REAL, Q_REAL = (mask_of(lengths) for lengths in zip(*LENGTHS, strict=True))
ROWS = [(row, D[row, :n], Q[row, :m]) for row, (n, m) in enumerate(LENGTHS)]


def run(layer, *arrays):
    found = layer(*map(ops.convert_to_tensor, arrays))
    if isinstance(found, tuple | list):
        return [ops.convert_to_numpy(part) for part in found]
    return ops.convert_to_numpy(found)


def call(layer, *arrays):
    """Its outputs with random weights."""
    run(layer, *arrays)
    randomise(layer)
    return run(layer, *arrays)


def padded(weights):
    return np.pad(weights, (0, 7 - len(weights)))
