from pathlib import Path

import pytest

from reproduce import load_run
from tests.helpers import made_up, need_package, read_json, run, starting_with


def test_a_run_trains_on_torch_without_tensorflow_and_loads_on_either():
    need_package("torch")
    without = starting_with("import sys; sys.modules['tensorflow'] = None", KERAS_BACKEND="torch")
    done = run("train", "profile=smoke", "model=as_reader", env=without)
    assert done.status == 0, done.err
    folder = Path(done.out.splitlines()[-1])
    about = read_json(folder / "run.json")
    best = max(point["valid"] for point in about["curve"])
    assert about["backend"] == "torch" and best > 60
    assert load_run(folder).accuracy(made_up(100, "valid")) == pytest.approx(best)
