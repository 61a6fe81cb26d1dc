import gc
import os
import time
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings
from urllib3.util import retry

from reproduce.cli.main import main
from reproduce.common import backend, gpu
from reproduce.runs.planning import costs
from reproduce.training.step_time import StepTime
from tests import randomness
from tests.helpers import Outcome, Server, folders, in_process

# Real files are used where this folder has them. Everything else works in scratch folders.
_REAL = Path(os.environ.get("REPRODUCE_DATA", "absent")).absolute()
os.environ["REPRODUCE_OFFLINE"] = "1"
os.environ["NO_PROXY"] = "127.0.0.1"
os.environ["HF_HUB_OFFLINE"] = "1"
# Each core has a test process, so TensorFlow's threads would only get in each other's way.
os.environ.update(TF_NUM_INTEROP_THREADS="1", TF_NUM_INTRAOP_THREADS="1", TF_ENABLE_ONEDNN_OPTS="0")
os.environ["REPRODUCE_CORES"] = "1"
if os.environ.get("KERAS_BACKEND") != "torch":
    collect_ignore = ["pytorch"]
elif not gpu.visible():
    os.environ["TRITON_INTERPRET"] = "1"
gc.set_threshold(100_000)  # composing configs and tracing graphs make many small objects

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--require-gpu", action="store_true", help="a test that needs one fails without"
    )


def pytest_make_parametrize_id(val, argname):
    """An archive's bytes hold the time, and every test process must give a test the same name."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def _scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REPRODUCE_DATA", str(tmp_path / "data"))


@pytest.fixture(autouse=True)
def _fresh_randomness():
    randomness.restart()


@pytest.fixture(autouse=True)
def _untimed_forecasts(monkeypatch):
    """A dry run would take real steps at the papers' sizes."""
    monkeypatch.setattr(costs, "_in_its_own_process", lambda _: StepTime(0.5, 0.0, 2e9, "CPU"))
    monkeypatch.setattr(costs, "_made_up", lambda *_: [])


@pytest.fixture
def on_a_gpu(request):
    backend.import_quietly()
    if not backend.device().startswith("GPU"):
        (pytest.fail if request.config.getoption("--require-gpu") else pytest.skip)("no GPU")


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses that downloads would have made."""
    asked = []
    monkeypatch.setattr(retry, "time", SimpleNamespace(sleep=asked.append, time=time.time))
    return asked


@pytest.fixture
def cli(capfd):
    """The command line, in this process. A traceback fails the test."""

    def call(*arguments):
        capfd.readouterr()
        status = main(list(map(str, arguments)))
        return Outcome(status, *capfd.readouterr())

    return call


@pytest.fixture
def real():
    def find(pattern):
        for found in _REAL.glob(pattern):
            return found
        pytest.skip(f"REPRODUCE_DATA holds no {pattern}")

    return find


@pytest.fixture
def server():
    with Server() as running:
        yield running


@pytest.fixture
def here(monkeypatch):
    """Runs train inside the test's process, which spares each one TensorFlow's start."""
    in_process(monkeypatch)


@pytest.fixture(scope="session")
def smoke(tmp_path_factory, worker_id):
    """A folder with a smoke Table 5 of two seeds, its records and its runs."""
    own = tmp_path_factory.getbasetemp()
    root = (own if worker_id == "master" else own.parent) / "中文 folder"  # one for all workers
    with FileLock(f"{root}.lock"), pytest.MonkeyPatch.context() as patch:
        if not (root / "results/smoke/table5.json").exists():
            in_process(patch)
            rows = "rows=[as,cas_avg,frequency,random]"
            assert main(["table5", "profile=smoke", "seeds=[1,2]", rows, *folders(root)]) == 0
    return root
