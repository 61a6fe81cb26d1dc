"""Replayed steps. On a CPU a tape stands in for the graph, and refuses what CUDA cannot record."""

import numpy as np
import pytest
import torch
from keras import ops

from reproduce.common import backend
from reproduce.datasets.features.padding import can_be_padded
from reproduce.models.optimizers import Adam, Optimizer
from reproduce.models.pytorch import calls
from reproduce.models.steps import scoring_step, seed_step, training_step
from reproduce.training.wiring import loss_of
from tests import randomness
from tests.helpers import ROOT
from tests.models.every_reader import NAMES, SETTINGS, prepared
from tests.models.tools import close, randomise
from tests.pytorch import tape

pytestmark = [pytest.mark.torch, pytest.mark.gpu]
EAGER = ["attentive", "attsum_feat", "attsum_feat_l1", "attsum_feat_l2", "deep_lstm", "epireader"]
EAGER += ["fine_grained", "impatient", "lstm_lm", "stanford_ar"]
NO_DROPOUT = ["model.embedding.dropout=0", "dataset.glove_dropout=0", "dataset.cas.dropout=0"]


@pytest.fixture
def with_graphs(monkeypatch):
    """A function that turns them on or off, beside any other speed-up."""
    if not torch.cuda.is_available():
        monkeypatch.setattr(calls, "Recorder", tape.Recorder)
        monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # its LSTM hides a workspace
    others = [name for name in backend.speedups() if name != "graphs"]
    return lambda on: monkeypatch.setattr(backend, "speedups", lambda: others + ["graphs"] * on)


def test_the_manual_lists_the_eager_readers():
    manual = (ROOT / "docs/performance.md").read_text("utf-8")
    assert [name for name in EAGER if f"`{name}`" not in manual] == []


def steps_of(name, *overrides):
    """Of four steps of one shape: the losses, Adam's mean gradients, and then the scores."""
    randomness.restart()
    model, batcher = prepared(name, *overrides)
    randomise(model, 0.3)
    optimiser = Optimizer(model.trainable_weights, Adam(), 5.0, lazy=True)
    train, score = (
        training_step(model, optimiser, loss_of(SETTINGS[name])),
        scoring_step(model, ["scores"]),
    )
    losses, scores = [], []
    for step, chosen in enumerate(np.array([0, 1, 400]) + 2 * np.arange(4)[:, None]):
        seed_step(1, step)
        batch = batcher.for_training(chosen, np.random.default_rng(step), word_dropout=0.5)
        losses.append(train([batch], 1e-5 * step))
        scores.append(score(batch)["scores"][:, : batch["option_mask"].shape[1]])
    return [*losses, *optimiser.variables[1::2], *map(np.exp, scores)]


@pytest.mark.parametrize("name", NAMES)
def test_a_reader_is_listed_as_eager_or_its_replayed_steps_are_the_eager_ones(name, with_graphs):
    if name in EAGER:
        assert not can_be_padded(prepared(name)[0].input)
        return
    with_graphs(False)
    eagerly, before = steps_of(name, *NO_DROPOUT), tape.Recorder.recorded
    with_graphs(True)
    for found, expected in zip(steps_of(name, *NO_DROPOUT), eagerly, strict=True):
        close(found, ops.convert_to_numpy(expected), 2e-4)
    assert torch.cuda.is_available() or tape.Recorder.recorded == before + 2


def test_a_replayed_step_draws_the_dropout_of_its_seed(with_graphs, monkeypatch):
    with_graphs(True)
    replayed = steps_of("mcr2_char", "model.embedding.dropout=0.5")
    monkeypatch.setattr(calls, "replayed", calls.eager)
    for found, expected in zip(
        replayed, steps_of("mcr2_char", "model.embedding.dropout=0.5"), strict=True
    ):
        close(found, ops.convert_to_numpy(expected))


@pytest.mark.parametrize("waits", [float, lambda x: x[x > 0], lambda x: x + torch.tensor(1.0)])
def test_the_tape_refuses_what_waits_for_the_device(waits):
    one = torch.ones(1)
    with pytest.raises(AssertionError):
        tape.Recorder().record(lambda: waits(one))
