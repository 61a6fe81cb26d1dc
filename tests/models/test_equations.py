"""Each layer on a padded batch, against its equation on one unpadded question in NumPy."""

import itertools

import keras
import numpy as np
import pytest

from reproduce.models import attention, heads, matching, relational
from reproduce.models.embedding import CharacterGRU, WordEmbedding
from reproduce.models.recurrent import FinalStates, StateAt
from tests.models.tools import (
    D_REAL,
    LENGTHS,
    Q_REAL,
    ROWS,
    D,
    Q,
    call,
    close,
    normal,
    numpy_gru,
    padded,
    sigmoid,
    softmax,
)
from tests.randomness import RNG

MERGES = {"avg": np.mean, "sum": np.sum, "max": np.max}


def test_dot_attention():
    found = call(attention.DotAttention(), D, Q[:, 0], D_REAL)
    for row, d, q in ROWS:
        close(np.exp(found[row]), padded(softmax(d @ q[0])))


@pytest.mark.parametrize(("merge", "reading"), [*itertools.product(MERGES, attention.READINGS)])
def test_consensus_attention(merge, reading):
    found, each = call(attention.ConsensusAttention(merge, reading), D, Q, D_REAL, Q_REAL)
    for row, d, q in ROWS:
        alpha = softmax(q @ d.T)
        merged = MERGES[merge](q @ d.T if reading == "scores" else alpha, axis=0)
        expected = merged / merged.sum() if reading == "attentions" else softmax(merged)
        close(np.exp(found[row]), padded(expected))
        close(np.exp(each[row, : len(q), : len(d)]), alpha)


def test_attention_over_attention():
    found, _ = call(attention.AttentionOverAttention(), D, Q, D_REAL, Q_REAL)
    for row, d, q in ROWS:
        pairs = d @ q.T
        close(np.exp(found[row]), padded(softmax(pairs, 0) @ softmax(pairs, 1).mean(0)))


@pytest.mark.parametrize("renormalise", [False, True])
def test_attention_sum(renormalise):
    weights, mentions = softmax(normal(3, 7)), RNG.random((3, 4, 7)) < 0.4
    mentions[:, 0, 0], mentions[:, 3] = True, False
    summed = (mentions * weights[:, None]).sum(-1)
    found = call(attention.AttentionSum(renormalise), np.log(weights), mentions)
    close(np.exp(found), summed / summed.sum(1, keepdims=True) if renormalise else summed)


def test_attention_sum_does_not_underflow():
    log_attention = np.array([[0.0, -200.0]], "float32")
    close(call(attention.AttentionSum(), log_attention, np.eye(2, dtype=bool)[None]), log_attention)


def test_query_vectors():
    final, at = call(FinalStates(), Q, Q_REAL), call(StateAt(), Q, np.array([1, 3, 0], "int32"))
    for row, _, q in ROWS:
        close(final[row], np.concatenate([q[-1, :3], q[0, 3:]]))
        close(at[row], q[-1])


def test_bidirectional_matching():
    found = call(matching.BidirectionalMatching(), D, Q, D_REAL, Q_REAL)
    for row, p, u in ROWS:
        o, q = softmax(p @ u.T) @ u, softmax((p @ u.T).max(1)) @ p
        close(found[row, : len(p)], np.hstack([p, o, p * o, p * q]))


@pytest.mark.parametrize(("gate", "diagonal"), [*itertools.product([False, True], repeat=2)])
def test_self_matching(gate, diagonal):
    layer = matching.SelfMatching(gate, diagonal)
    found = call(layer, D, D_REAL)
    for row, v, _ in ROWS:
        joined = np.hstack([v, softmax(v @ v.T - 1e6 * diagonal * np.eye(len(v))) @ v])
        expected = joined * sigmoid(joined @ layer.get_weights()[0]) if gate else joined
        close(found[row, : len(v)], expected)


def test_gated_attention():
    found = call(matching.GatedAttention(), Q, D, D_REAL)
    for row, h, u in ROWS:
        close(found[row, : len(u)], u * (softmax(u @ h.T) @ h))


def test_aggregate():
    mentions = RNG.random((3, 4, 7)) < 0.4
    expected = [[D[row][where].sum(0) for where in mentions[row]] for row in range(3)]
    close(call(relational.Aggregate(), D, mentions), expected)


def test_compare():
    layer = relational.Compare(5)
    found = call(layer, Q, D[:, 0])
    first, first_bias, second, second_bias = layer.get_weights()
    for row, i, j in np.ndindex(3, 4, 4):
        hidden = np.maximum(np.hstack([Q[row, i], Q[row, j], D[row, 0]]) @ first + first_bias, 0)
        close(found[row, i, j], np.maximum(hidden @ second + second_bias, 0))


def test_infer_ignores_padded_candidates_and_its_support_adds_up():
    layer, comparisons = relational.Infer(scale=0.5), normal(3, 4, 4, 5)
    found, support = call(layer, comparisons, Q_REAL)
    for row, (_, k) in enumerate(LENGTHS):
        scores = comparisons[row, :k, :k].sum(1) @ (0.5 * layer.get_weights()[0][:, 0])
        close(np.exp(found[row]), np.pad(softmax(scores), (0, 4 - k)))
        close(support[row, :k].sum(1), scores)


def test_an_untrained_relational_head_is_unsure_even_of_much_mentioned_candidates():
    keras.utils.set_random_seed(0)
    rng = np.random.default_rng(0)
    states = rng.normal(0.0, 0.2, (16, 1, 128)) + rng.normal(0.0, 0.1, (16, 400, 128))
    mentions = rng.random((16, 10, 400)) < np.geomspace(1, 25, 10)[:, None] / 400
    inputs = {"mentions": mentions, "blank": np.zeros(16, "int32")}
    inputs["option_mask"] = np.ones((16, 10), bool)
    states = keras.ops.array(states, "float32")

    def loss(**settings):
        given = {name: keras.ops.array(array) for name, array in inputs.items()}
        scores = heads.relational(given, states, states, **settings)["scores"]
        return -keras.ops.convert_to_numpy(scores).mean()

    assert loss() < 1.5 * np.log(10) < loss(scale=1.0)


def test_the_relational_heads_dropout_acts_only_in_training():
    states = keras.Input((6, 8))
    given = {
        "mentions": keras.ops.array(np.eye(3, 6)[None]),
        "blank": keras.ops.zeros(1, "int32"),
        "option_mask": keras.ops.ones((1, 3), "bool"),
    }
    model = keras.Model(states, heads.relational(given, states, states, dropout=0.5)["scores"])
    twice = [normal(1, 6, 8)] * 2

    def repeats(training):
        first, second = (keras.ops.convert_to_numpy(model(x, training=training)) for x in twice)
        return np.array_equal(first, second)

    assert repeats(training=False) and not repeats(training=True)


def test_the_blank_trains_in_a_frozen_embedding():
    layer, new = WordEmbedding(5, 3, frozen=True), normal(2, 3)
    found = call(layer, np.array([1, 4], "int32"), new)
    close(found, np.vstack([layer.blank.numpy(), layer.table.numpy()[4], new]))
    assert [weight.name for weight in layer.trainable_weights] == ["blank"]


def test_character_gru():
    layer = CharacterGRU(4)
    found = call(layer, np.array([[5, 9, 2], [7, 0, 0]], "int32"))
    table, *weights = layer.get_weights()
    close(found, [numpy_gru(table[w], *weights, np.zeros(4))[-1] for w in ([5, 9, 2], [7])])
