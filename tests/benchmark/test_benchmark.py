"""The peers must compute our function, or their times mean nothing. No time is asserted."""

import json
import os
from dataclasses import replace
from pathlib import Path

import keras
import numpy as np
import pytest

from reproduce import load_run
from reproduce.benchmark import contest, floor, plain, product, workload
from reproduce.benchmark.keras_peer import StockLayers
from reproduce.common import backend, gpu
from reproduce.config.composer import Composer
from reproduce.models.paths import tuned_path_applies
from reproduce.models.relational import RelationalReasoning
from reproduce.runs.planning.data import Data
from reproduce.training.wiring import wire
from tests.helpers import made_up, need_package, read_json
from tests.models.tools import close, randomise


def load_for(name):
    settings = Composer().settings(
        ["profile=smoke", "dataset=cbt_ne", f"model={name}", *plain.WORDS_ALONE]
    )
    return workload.make(settings, Data(), rounds=1)


@pytest.mark.slow
@pytest.mark.parametrize("name", plain.READERS)
def test_the_plain_reader_is_ours(name):
    load = load_for(name)
    (batch,), layers = load.batches, StockLayers()
    # Shorten a document and a query, so that padding takes part.
    batch["document_mask"][0, -2:] = batch["mentions"][0, :, -2:] = batch["query_mask"][1, -1] = 0
    model = wire(load.settings.model, load.words)
    randomise(model, 0.3)
    peer = plain.Reader(keras.ops, layers, load.settings.model, load.words)
    arrays = {key: keras.ops.array(array) for key, array in plain.arrays(batch).items()}
    peer.probabilities(arrays)

    ours = {layer.name: layer.get_weights() for layer in model.layers if layer.weights}
    table, blank = ours["embedding"][:: 1 if model.get_layer("embedding").table.trainable else -1]
    table[1] = blank
    ours["embedding"] = [table]
    if name == "mcr2":
        assert "query_gru" not in layers.made
        head = next(layer for layer in model.layers if isinstance(layer, RelationalReasoning))
        compare = head.compare.get_weights()
        ours["first"], ours["second"] = compare[:2], compare[2:]
        ours["infer"] = [*head.infer.get_weights(), np.zeros(1)]
    for key, layer in layers.made.items():
        layer.set_weights(ours.get(key, []))
    scores = model({key: batch[key] for key in model.input})["scores"]
    close(peer.probabilities(arrays), np.exp(keras.ops.convert_to_numpy(scores)), 1e-4)


@pytest.mark.parametrize("name", ["as_reader", "cas_avg", "ga"])
def test_the_floor_is_what_pytorch_counts_where_no_work_can_be_saved(name):
    need_package("torch")
    from torch.utils.flop_counter import FlopCounterMode

    from reproduce.benchmark import torch_peer

    load = load_for(name)
    batch = {
        key: array if key == "word_rows" else array[:2] for key, array in load.batches[0].items()
    }
    # No padding, and no word twice.
    batch["word_rows"] = np.arange(200)
    for part in ("document", "query"):
        batch[part] = np.arange(batch[part].size).reshape(2, -1)
        batch[f"{part}_mask"] = np.ones(batch[part].shape, bool)
    steps, _ = torch_peer.prepare(replace(load, words=200))
    with FlopCounterMode(display=False) as counter:
        steps["train"](batch)
    ours = floor.operations(load, batch, "train")
    # PyTorch skips the gradients of constants, such as first states, which the floor counts.
    assert counter.get_total_flops() <= ours < 1.15 * counter.get_total_flops()


def test_the_timed_batches_are_not_those_that_warm_up():
    load = load_for("as_reader")
    for task, warm in load.warm_up.items():
        for timed in load.batches_for(task):
            assert not any(np.array_equal(timed["document"], one["document"]) for one in warm)


def test_bfloat16_trains_a_run_that_scores_alike_in_float32_or_is_refused(cli):
    done = cli("train", "profile=smoke", "model=as_reader", "training.precision=bfloat16")
    if not backend.has_bfloat16() or not tuned_path_applies():
        assert done.status and "AVX-512 BF16" in done.err
        return
    run = Path(done.out.splitlines()[-1])
    best = max(point["valid"] for point in read_json(run / "run.json")["curve"])
    assert best > 60 and load_run(run).accuracy(made_up(100, "valid")) == pytest.approx(best)
    exact, rounded = (load_run(run, precision=p).predict(made_up(5)) for p in (None, "bfloat16"))
    assert rounded != exact
    for one, other in zip(rounded, exact, strict=True):
        assert one.scores == pytest.approx(other.scores, abs=0.02)


def test_the_ratio_is_to_the_faster_peer_and_the_floor_is_at_the_products_rate(cli, monkeypatch):
    need_package("torch")
    seconds = {"ours": [1, 2, 4], "keras": [9, 9, 9], "torch": [3, 4, 20], "product": [2, 2, 2]}
    seconds["keras_onednn"] = [8, 8, 8]

    def hold(contenders, tasks):
        return {
            n: contest.Timed("CPU", "float32", dict.fromkeys(tasks, seconds[n])) for n in contenders
        }

    monkeypatch.setattr(contest, "hold", hold)
    monkeypatch.setattr(contest, "kernels", lambda _: {})
    monkeypatch.setattr(floor, "operations", lambda *_: product.OPERATIONS / 4)
    found = json.loads(cli("benchmark", "profile=smoke", "rows=[as]", "--rounds", 3, "--json").out)
    keys = ("task", "faster_peer", "speedup", "speedup_range", "floor_seconds", "speedup_at_floor")
    assert [[row[key] for key in keys] for row in found["rows"]] == [
        [task, "torch", 3, [2, 5], 0.5, 8] for task in ("train", "infer")
    ]
    monkeypatch.setattr(gpu, "visible", lambda: ["0"])
    on_a_gpu = cli("benchmark", "profile=smoke", "rows=[as]", "--rounds", 3, "--json").out
    assert "speedup" in on_a_gpu and "floor" not in on_a_gpu and "gflops" not in on_a_gpu


@pytest.mark.slow
def test_each_contender_takes_its_steps(cli):
    need_package("torch")
    found = json.loads(cli("benchmark", "profile=smoke", "rows=[as]", "--rounds", 1, "--json").out)
    for row in found["rows"]:
        assert row["seconds"].keys() == {"ours", "keras", "keras_onednn", "torch"}
        assert 0 < row["kernels"]["torch"] < row["kernels"]["ours"]
        assert all(one["median"] > 0 for one in row["seconds"].values())


@pytest.mark.parametrize(("cores", "shell"), [("2", "1"), ("1", "2")])
def test_the_peer_and_the_floor_have_our_cores_whatever_the_shell_says(monkeypatch, cores, shell):
    monkeypatch.setenv("REPRODUCE_CORES", cores)
    names = ["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"]
    for name in names:
        monkeypatch.setenv(name, shell)
    with contest.process() as contender:
        assert list(contender.map(os.getenv, names)) == [cores] * 3
