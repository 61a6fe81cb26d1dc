"""A machine with cards, as far as a stand-in for `nvidia-smi` can show one."""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from reproduce.common import backend, gpu
from reproduce.runs import failure, machine
from tests.helpers import environment, need_package, pool_for, write

DRIVER = """#!/bin/sh
case "$1" in *name) printf 'Test Card\\nTest Card\\n';; *) printf 'GPU-a\\nGPU-b\\n';; esac
"""
JOBLIB = "hydra/launcher=joblib"


@pytest.fixture
def two_cards(monkeypatch):
    if backend.import_quietly() and backend.device().startswith("GPU"):
        pytest.skip("this machine has a real card")
    write("bin/nvidia-smi", DRIVER).chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path('bin').absolute()}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setenv("REPRODUCE_CORES", "4")


def test_a_run_says_why_it_has_no_card_and_none_queues_for_one(two_cards, cli, here):
    done = cli("train", "profile=smoke", "training.max_steps=1")
    assert done.status == 0 and "The GPU (Test Card) is not used" in done.err
    assert "pip install" in done.err and "no card was found" not in done.err
    sweep = pool_for([JOBLIB])
    assert (sweep.at_once, sweep.gpus) == (4, [])


@pytest.mark.parametrize(
    ("installed", "cause"),
    [
        ({"tensorflow": "2.22.0"}, "CUDA libraries are not installed"),
        ({"tensorflow": "2.21.0", "nvidia-cudnn-cu12": "9"}, "2.21.0 cannot load"),
        ({"tensorflow": "2.22.0", "nvidia-cudnn-cu12": "9"}, '"driver too old". Check the driver'),
    ],
)
def test_each_cause_has_its_cure(installed, cause, two_cards, monkeypatch):
    monkeypatch.setenv("KERAS_BACKEND", "tensorflow")
    monkeypatch.setattr(gpu, "_probe", lambda _: "driver too old")
    monkeypatch.setattr(gpu, "_version", installed.get)
    assert cause in gpu.why_unused() and 'pip install ".[gpu]"' in gpu.why_unused()
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert gpu.why_unused() is None


def test_runs_are_dealt_round_the_cards_and_share_them(two_cards, monkeypatch):
    monkeypatch.setattr(gpu, "_probe", lambda _: None)
    assert pool_for([JOBLIB]).at_once == 2
    sweep = pool_for([JOBLIB, "hydra.launcher.n_jobs=4"])

    def place():
        return machine.share(sweep.folder, sweep.at_once, sweep.gpus)

    with ExitStack() as running:
        given = [running.enter_context(place()) for _ in range(3)]
        for _ in range(2):  # the place of a run that has ended goes to the next
            with place() as last:
                given.append(last)
    assert "".join(one["CUDA_VISIBLE_DEVICES"][-1] for one in given) == "ababb"
    assert {one["REPRODUCE_CORES"] for one in given} == {"1"}


def test_a_run_uses_the_cores_that_it_is_given():
    need_package("tensorflow")
    script = """
from reproduce.common import backend
backend.take_process()
from tensorflow import config
print(config.threading.get_intra_op_parallelism_threads())
"""
    given = environment(REPRODUCE_CORES="6", KERAS_BACKEND="tensorflow")
    assert subprocess.check_output([sys.executable, "-c", script], env=given).strip() == b"6"


def test_a_graph_error_is_shown_by_its_cause():
    backend.import_quietly()
    tf = pytest.importorskip("tensorflow")

    @tf.function
    def huge(size):
        return tf.ones([size, size]) * 2

    with pytest.raises(tf.errors.OpError) as caught:
        huge(tf.constant(10**8))
    assert "OOM" not in str(caught.value)[:300]
    line = failure.describe(caught.value)
    assert "OOM when allocating" in line[:120] and "training.micro_batch" in line
