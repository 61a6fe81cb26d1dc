import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from reproduce import load_run
from tests.helpers import (
    environment,
    made_up,
    need_package,
    read_json,
    run,
    starting_with,
)
from tests.models.every_reader import eager, prepared
from tests.models.tools import close, randomise


@pytest.mark.slow
def test_a_run_trains_on_torch_without_tensorflow_and_loads_on_either():
    need_package("torch")
    without = starting_with("import sys; sys.modules['tensorflow'] = None", KERAS_BACKEND="torch")
    settings = ["profile=smoke", "model=as_reader", "training.micro_batch=20", "training.epochs=3"]
    done = run("train", *settings, env=without)
    assert done.status == 0, done.err
    folder = Path(done.out.splitlines()[-1])
    about = read_json(folder / "run.json")
    best = max(point["valid"] for point in about["curve"])
    assert about["backend"] == "torch" and best > 60
    assert load_run(folder).accuracy(made_up(100, "valid")) == pytest.approx(best)


@pytest.mark.slow
def test_the_baselines_score_alike_and_train_on_torch():
    """Each is saved here, and scored and trained there. The scores are compared here."""
    need_package("torch")
    names = ["deep_lstm", "impatient", "lstm_lm", "memnn", "stanford_ar", "iaa", "epireader"]
    names += ["fine_grained", "nse_adaptive", "attsum_feat_l1", "attsum_feat_l2", "ga"]
    expected = {}
    for name in names:
        model, batcher = prepared(name, "dataset.glove_dropout=0")
        randomise(model, 0.3)
        model.save(f"{name}.keras")
        batch = batcher.for_training([0, 1, 400, 401], np.random.default_rng(0))
        np.savez(name, **batch)
        expected[name] = eager(model, batch)
    script = f"""
from pathlib import Path
import numpy as np
from reproduce.config.composer import Composer
from reproduce.models.optimizers import Adam, Optimizer
from reproduce.models.steps import scoring_step, training_step
from reproduce.readers.keras_file import load_model
from reproduce.training.wiring import loss_of
for name in {names}:
    model, batch = load_model(Path(name + ".keras")), dict(np.load(name + ".npz"))
    np.save(name, scoring_step(model, ["scores"])(batch)["scores"])
    loss = loss_of(Composer().settings(["model=" + name]))
    train = training_step(model, Optimizer(model.trainable_weights, Adam(), 5.0), loss)
    first, *_, last = [train([batch], 0.005) for _ in range(4)]
    assert last < first, name
"""
    torch = environment(KERAS_BACKEND="torch")
    done = subprocess.run([sys.executable, "-c", script], env=torch, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    for name in names:
        close(np.load(f"{name}.npy"), expected[name], 2e-4)
