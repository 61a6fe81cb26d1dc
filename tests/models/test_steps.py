"""Training steps, on whole readers."""

from dataclasses import replace

import keras
import numpy as np
import pytest

from reproduce.datasets.batches import Batcher
from reproduce.datasets.features.padding import in_few_shapes, in_fewest_shapes
from reproduce.models import losses
from reproduce.models.optimizers import Adam, Optimizer
from reproduce.models.steps import scoring_step, training_step
from tests.models.every_reader import adam, eager, prepared
from tests.models.tools import close, randomise


@pytest.mark.parametrize("among_candidates", [False, True])
def test_the_loss_is_minus_the_log_of_the_answers_share_of_attention(among_candidates):
    model, batcher = prepared("cas_avg", "dataset.cas.dropout=0")
    randomise(model, 0.3)
    batch = batcher.for_training([0, 1, 2, 3, 400, 401, 402], np.random.default_rng(0))
    attention = model({name: batch[name] for name in model.input})["attention"]
    shares = np.einsum(
        "bn,bkn->bk", np.exp(keras.ops.convert_to_numpy(attention)), batch["mentions"]
    )
    assert shares.sum(1).max() < 0.9
    total = shares.sum(1) if among_candidates else 1
    train = training_step(model, adam(model), losses.total(among_candidates=among_candidates))
    expected = -np.log(shares[np.arange(7), batch["answer"]] / total).mean()
    assert float(train([batch], 0.001)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.slow
@pytest.mark.skipif(keras.backend.backend() != "tensorflow", reason="only TensorFlow traces")
def test_new_lengths_cause_no_tracing_and_steps_keep_no_memory():
    import psutil

    model, batcher = prepared("cas_avg")
    traces, loss = [], losses.total()
    train = training_step(model, adam(model), lambda *given: traces.append(1) or loss(*given))
    rng, used = np.random.default_rng(0), []
    for step in range(600):
        train([batcher.for_training(rng.choice(640, 1 + step % 40), rng)], 0.001)
        used.append(psutil.Process().memory_info().rss)
    assert len(traces) == 1
    assert used[-1] - used[100] < 20e6


@pytest.mark.slow
@pytest.mark.parametrize(("name", "lazy"), [("aoa", False), ("as_reader", True)])
def test_a_batch_in_parts_takes_the_whole_batchs_step(name, lazy):
    def trained(*cuts):
        model, batcher = prepared(name, "model.embedding.l2=0.001", "dataset.cas.dropout=0")
        optimiser = Optimizer(model.trainable_weights, Adam(), 0.05, lazy)  # low enough to clip
        train, costs = training_step(model, optimiser), []
        for indices in np.arange(300, 340).reshape(2, 20):
            parts = [batcher.for_training(some, None) for some in np.split(indices, cuts)]
            costs.append(float(train(parts, 0.0)))
        # Adam's first moments are the clipped gradients, averaged over the steps.
        return np.array(costs), *(1000 * moment.numpy() for moment in optimiser.variables[1::2])

    for whole, summed in zip(trained(), trained(9, 18), strict=True):
        close(summed, whole, 1e-4)


def test_padding_to_round_lengths_changes_no_score():
    model, batcher = prepared("mcr2")
    randomise(model, 0.3)
    batch = batcher.for_scoring([0, 1, 400])
    padded = in_few_shapes(batch)
    assert padded["document"].shape[1] % 16 == padded["query"].shape[1] % 16 == 0
    close(eager(model, padded), eager(model, batch), 2e-4)


def test_inputs_with_a_further_feature_are_not_padded():
    _, batcher = prepared("mcr2")
    batch = batcher.for_scoring([0]) | {"mine": np.zeros((1, 5))}
    assert in_few_shapes(batch) is batch


@pytest.mark.skipif(keras.backend.backend() != "tensorflow", reason="only TensorFlow traces")
def test_the_first_single_question_is_answered_without_tracing_and_alike(monkeypatch):
    import tensorflow as tf

    model, batcher = prepared("as_reader", "dataset.cas.hidden=32")
    eagerly, call = [], model.call
    monkeypatch.setattr(
        model, "call", lambda *a, **k: eagerly.append(tf.executing_eagerly()) or call(*a, **k)
    )
    score = scoring_step(model, ["scores"])
    first, second, _ = (score(batcher.for_scoring([0]))["scores"] for _ in range(3))
    assert eagerly == [True, False]
    close(first, second)


def test_padding_the_words_moves_those_without_a_row_with_their_vectors_and_spellings():
    model, known = prepared("mcr2_char")
    randomise(model, 0.3)
    vocabulary = replace(known._vocabulary, words=known._vocabulary.words[:5])
    batch = Batcher(known.questions, vocabulary, model.input).for_scoring([0, 1, 400])
    padded = in_fewest_shapes(batch)
    assert 0 < len(batch["new_vectors"]) < len(padded["new_vectors"])
    close(eager(model, padded)[:, : batch["option_mask"].shape[1]], eager(model, batch), 2e-4)
