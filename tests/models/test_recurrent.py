import keras
import numpy as np
import pytest
from keras import ops

from reproduce.models import paths
from reproduce.models.matching import BidirectionalMatching, MatchingGRU
from reproduce.models.recurrent import BiGRU
from tests.models.tools import close, mask_of, normal, numpy_gru, randomise
from tests.randomness import RNG

tensorflow_only = pytest.mark.skipif(keras.backend.backend() != "tensorflow", reason="TensorFlow")


def built(units=4, width=3):
    layer = BiGRU(units)
    layer.build((None, None, width))
    randomise(layer)
    return layer


@pytest.mark.parametrize(
    "tuned",
    [
        pytest.param(True, marks=tensorflow_only),
        pytest.param(False, marks=[pytest.mark.gpu, pytest.mark.torch]),
    ],
)
def test_both_paths_compute_the_equations(tuned, monkeypatch):
    monkeypatch.setattr(paths, "tuned_path_applies", lambda: tuned)
    layer, lengths, table, state = built(), [6, 1, 4], normal(5, 3), normal(3, 8)
    index = RNG.integers(5, size=(3, 6)).astype("int32")
    shared = layer(table, mask_of(lengths), index=index, state=state)
    weights = layer.get_weights()
    for found in (shared, layer(table[index], mask_of(lengths), state=state)):
        for row, length in enumerate(lengths):
            x = table[index[row, :length]]
            forward = numpy_gru(x, *weights[:3], state[row, :4])
            backward = numpy_gru(x[::-1], *weights[3:], state[row, 4:])[::-1]
            close(found[row, :length], np.hstack([forward, backward]))


@tensorflow_only
@pytest.mark.parametrize(
    ("seed", "steps", "compiled"),
    # The loops take 32 steps at a time.
    [(seed, 1 + 8 * seed, False) for seed in range(6)] + [(n, n, True) for n in (1, 64, 65)],
)
def test_the_tuned_path_has_the_gradients_of_stock_keras(seed, steps, compiled, monkeypatch):
    import tensorflow as tf

    from reproduce.models.fast_gru.bigru import computing

    monkeypatch.setattr(paths, "tuned_path_applies", lambda: True)
    rng = np.random.default_rng(seed)
    layer, mask = built(), tf.constant(mask_of([*rng.integers(1, 1 + steps, size=3), steps]))
    index = tf.constant(rng.integers(5, size=mask.shape), "int32")
    table, state = tf.Variable(normal(5, 3)), tf.Variable(normal(4, 8))
    direction = normal(*mask.shape, 8) * mask.numpy()[..., None]
    stock = [keras.layers.GRU(4, return_sequences=True, go_backwards=b) for b in (False, True)]
    for gru, own in zip(stock, (layer.forward_gru, layer.backward_gru), strict=True):
        gru.build((None, None, 3))
        gru.set_weights(own.get_weights())
    with tf.GradientTape(persistent=True) as tape, computing(compiled=compiled):
        ours = layer(table * 1, mask, index=index, state=state * 1) * direction
        forward, backward = (
            gru(tf.gather(table, index), initial_state=[first], mask=mask)
            for gru, first in zip(stock, tf.split(state, 2, 1), strict=True)
        )
        theirs = tf.concat([forward, backward[:, ::-1]], -1) * direction
    close(ours, theirs)
    found = tape.gradient(ours, [table, state, *layer.weights])
    expected = tape.gradient(theirs, [table, state, *stock[0].weights, *stock[1].weights])
    for one, other in zip(found, expected, strict=True):
        close(tf.convert_to_tensor(one), tf.convert_to_tensor(other))


@tensorflow_only
def test_bfloat16_products_round_outputs_and_gradients_by_little(monkeypatch):
    import tensorflow as tf

    from reproduce.models.fast_gru.bigru import computing

    monkeypatch.setattr(paths, "tuned_path_applies", lambda: True)
    layer, x, direction = built(), normal(3, 9, 3), normal(3, 9, 8)

    def outputs_and_gradients(precision):
        with tf.GradientTape() as tape, computing(precision):
            outputs = layer(x, mask_of([9, 2, 5])) * direction
        return [outputs, *tape.gradient(outputs, layer.weights)]

    for low, full in zip(*map(outputs_and_gradients, ("bfloat16", "float32")), strict=True):
        assert low.dtype == tf.float32
        assert 1e-5 < np.linalg.norm(low - full) / np.linalg.norm(full) < 0.03


@tensorflow_only
@pytest.mark.parametrize(
    ("with_features", "training"), [(False, True), (True, True), (True, False)]
)
def test_the_matching_gru_has_the_gradients_of_matching_and_then_a_plain_gru(
    with_features, training, monkeypatch
):
    import tensorflow as tf

    masks = mask_of([40, 7, 33]), mask_of([2, 5, 1])
    p, u, extra = (tf.Variable(normal(*shape)) for shape in [(3, 40, 6), (3, 5, 6), (3, 40, 2)])
    fused, plain = MatchingGRU(3), built(3, 24 + 2 * with_features)
    direction = normal(3, 40, 6) * masks[0][..., None]
    features = {"features": extra} if with_features else {}
    fused(p, u, *masks, **features)
    fused.set_weights(plain.get_weights())
    with tf.GradientTape(persistent=True) as tape:
        monkeypatch.setattr(paths, "tuned_path_applies", lambda: True)
        ours = fused(p, u, *masks, **features, training=training) * direction
        monkeypatch.setattr(paths, "tuned_path_applies", lambda: False)
        g = tf.concat([BidirectionalMatching()(p, u, *masks), *features.values()], -1)
        theirs = plain(g, masks[0]) * direction
    close(ours, theirs)
    found = tape.gradient(ours, [p, u, *features.values(), *fused.weights])
    expected = tape.gradient(theirs, [p, u, *features.values(), *plain.weights])
    for one, other in zip(found, expected, strict=True):
        close(tf.convert_to_tensor(one), tf.convert_to_tensor(other), 2e-4)


def test_each_gate_starts_orthogonal_and_different():
    layer = BiGRU(4)
    layer.build((None, None, 4))
    gates = [g for w in layer.get_weights() if w.shape == (4, 12) for g in np.split(w, 3, 1)]
    assert len({gate.tobytes() for gate in gates}) == 12
    for gate in gates:
        close(gate.T @ gate, np.eye(4))


@tensorflow_only
def test_the_gpu_path_meets_cudnns_preconditions(monkeypatch):
    monkeypatch.setattr(paths, "tuned_path_applies", lambda: False)
    masks, stock = [], keras.layers.GRU.inner_loop

    def spy(self, sequences, initial_state, mask, training=False):
        masks.append(mask)
        return stock(self, sequences, initial_state, mask, training)

    monkeypatch.setattr(keras.layers.GRU, "inner_loop", spy)
    layer = built()
    layer(normal(2, 5, 3), mask_of([5, 2]))
    assert masks == [None, None]
    needed = {"activation": "tanh", "recurrent_activation": "sigmoid", "recurrent_dropout": 0}
    needed |= {"unroll": False, "use_bias": True, "reset_after": True}
    for gru in (layer.forward_gru, layer.backward_gru):
        assert {key: gru.get_config()[key] for key in needed} == needed


@pytest.mark.gpu
def test_on_a_gpu_the_grus_take_cudnn(on_a_gpu):
    layer, arrays = built(), (ops.array(normal(2, 5, 3)), ops.array(mask_of([5, 2])))
    if keras.backend.backend() == "tensorflow":
        import tensorflow as tf

        graph = tf.function(layer).get_concrete_function(*arrays).graph
        assert "CudnnRNN" in str(graph.as_graph_def())
    else:
        for state in (None, ops.array(normal(2, 8))):
            assert "Cudnn" in _history(layer(*arrays, state=state).grad_fn)


def _history(node):
    """The operations that made a PyTorch tensor."""
    earlier = (_history(one) for one, _ in node.next_functions if one)
    return " ".join([node.name(), *earlier])
