"""How much work a step gives a GPU, and that cuDNN's errors are not hidden."""

from importlib import import_module

import pytest
import torch

from reproduce.benchmark import kernels
from reproduce.common import backend
from tests.benchmark.test_benchmark import load_for
from tests.models.every_reader import eager, prepared

pytestmark = pytest.mark.torch


@pytest.mark.parametrize(
    ("name", "train", "infer"), [("cas_avg", 98, 25), ("ga", 192, 74), ("mcr2", 241, 94)]
)
def test_a_step_takes_at_most_twice_the_peers_kernels(name, train, infer, monkeypatch):
    monkeypatch.setattr(backend, "take_process", lambda _: None)
    for task, counts in kernels.counted(load_for(name)).items():
        assert counts["ours"] <= min({"train": train, "infer": infer}[task], 2 * counts["torch"])


def test_a_recurrent_layer_counts_once_in_each_pass_and_a_view_not_at_all():
    layer, vectors = torch.nn.GRU(2, 3, bidirectional=True), torch.ones(5, 1, 2)
    found = kernels.launched(
        lambda: torch.autograd.grad(layer(vectors)[0].mT.sum(), layer.bias_hh_l0)
    )
    assert found == ["zeros", "gru", "sum", "ones_like", "gru_backward"]


@pytest.mark.parametrize("name", ["mcr2_char", "dgr", "epireader", "nse", "deep_lstm", "lstm_lm"])
def test_every_recurrent_layer_is_one_call_whose_error_stays_an_error(name, monkeypatch):
    def refuse(*_, **__):
        raise RuntimeError("CUDNN_STATUS_NOT_SUPPORTED")

    model, batcher = prepared(name)
    batch = batcher.for_scoring([0, 400])
    for stock in ("gru", "lstm"):
        monkeypatch.setattr(
            import_module("keras.src.backend"), stock, lambda *_, **__: pytest.fail()
        )
    eager(model, batch)
    monkeypatch.setattr(torch, "gru", refuse)
    monkeypatch.setattr(torch, "lstm", refuse)
    with pytest.raises(RuntimeError, match="CUDNN_STATUS"):
        eager(model, batch)
