"""A machine with cards, as far as a stand-in for `nvidia-smi` can show one."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from reproduce import InputError
from reproduce.common import backend, gpu
from reproduce.runs.launching import failure
from reproduce.runs.launching.pool import share
from tests.helpers import ROOT, environment, need_package, pool_for, write, write_questions

DRIVER = """#!/bin/sh
case "$1" in
  *name) printf 'Test Card\\nTest Card\\n';;
  *compute_cap) echo "${CAPABILITY:-8.0}";;
  *) printf 'GPU-a\\nGPU-b\\n';;
esac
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
    gpu._probe.cache_clear()


@pytest.mark.slow
def test_a_run_says_why_it_has_no_card_and_none_queues_for_one(two_cards, cli, here):
    done = cli("train", "profile=smoke", "training.max_steps=1")
    assert done.status == 0 and "The GPU (Test Card) is not used" in done.err
    assert "pip install" in done.err and "no GPU was found" not in done.err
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
    monkeypatch.setattr(gpu, "_probe", lambda _: gpu.Fault(False, "driver too old"))
    monkeypatch.setattr(gpu, "_version", installed.get)
    assert cause in gpu.why_unused() and 'pip install ".[gpu]"' in gpu.why_unused()
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert gpu.why_unused() is None


# Stands for a TensorFlow that lists a GPU, and whose cuDNN cannot run on it.
BROKEN = """
import sys, types
config = types.SimpleNamespace(list_physical_devices=lambda kind: ["GPU:0"])
def GradientTape():
    print("E0000 00:00:1.0 1 cuda_dnn.cc:1] CUDNN_STATUS_ARCH_MISMATCH", file=sys.stderr)
    raise RuntimeError("Fail to find the dnn implementation")
"""


@pytest.mark.parametrize(
    ("capability", "cure"),
    [("7.0", "nvidia-cudnn-cu12==9.10.2.21"), ("12.0", "KERAS_BACKEND=torch")],
)
def test_a_listed_gpu_that_cannot_take_a_step_is_refused_with_cause_and_cure(
    capability, cure, two_cards, cli, here, monkeypatch
):
    write("fake/tensorflow.py", BROKEN)
    write("fake/keras.py", "class layers: GRU = staticmethod(lambda *_, **__: None)")
    monkeypatch.setenv("PYTHONPATH", "fake")
    monkeypatch.setenv("CAPABILITY", capability)
    monkeypatch.setattr(gpu, "_version", {"nvidia-cudnn-cu12": "9"}.get)
    with pytest.raises(InputError, match="CUDNN_STATUS_ARCH_MISMATCH") as refusal:
        gpu.why_unused("tensorflow")
    assert cure in str(refusal.value)


def test_a_gpu_that_this_process_may_be_holding_is_not_refused(two_cards, monkeypatch):
    write("fake/tensorflow.py", BROKEN.replace("CUDNN_STATUS_ARCH_MISMATCH", "DEVICE_UNAVAILABLE"))
    write("fake/keras.py", "class layers: GRU = staticmethod(lambda *_, **__: None)")
    monkeypatch.setenv("PYTHONPATH", "fake")
    assert gpu.why_unused("tensorflow") is None


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tensorflow", "torch"])
def test_a_probe_is_sound_code_for_its_library(name):
    need_package(name)
    on_the_cpu = gpu._PROBES[name].replace('"GPU"', '"CPU"').replace("use_cudnn=True", "")
    on_the_cpu = re.sub(r"torch\.cuda\.\w+\(\)|\.cuda\(\)", "", on_the_cpu)
    subprocess.run([sys.executable, "-c", on_the_cpu], check=True)


def test_a_language_model_says_when_two_cudnns_keep_it_off_the_gpu(two_cards, cli, monkeypatch):
    from tests.readers.test_pretrained import ASKED, gpt

    gpt()
    monkeypatch.setattr(gpu, "_probe", lambda _: gpu.Fault(False, "no library"))
    monkeypatch.setattr(gpu, "_version", lambda package: "9")
    said = cli("predict", "gpt", write_questions("q.jsonl", [ASKED])).err
    assert "is not used" in said and "nvidia-cudnn-cu12 and nvidia-cudnn-cu13" in said


def test_apples_gpu_is_not_recorded_as_a_cpu(monkeypatch):
    need_package("torch")
    import keras

    monkeypatch.setattr(keras.backend, "backend", lambda: "torch")
    monkeypatch.setattr(backend, "_torch_device_type", lambda: "mps")
    assert backend.device() == "GPU (Apple, through Metal)"
    assert backend.use_precision(None) == "float32"


def test_memory_growth_is_set_whichever_module_starts_tensorflow():
    write("fake/keras.py", "import os; raise SystemExit(os.environ['TF_FORCE_GPU_ALLOW_GROWTH'])")
    variables = environment(PYTHONPATH=f"fake{os.pathsep}{ROOT}")
    del variables["TF_FORCE_GPU_ALLOW_GROWTH"]
    command = [sys.executable, "-c", "import reproduce.models.recurrent"]
    assert subprocess.run(command, env=variables, capture_output=True).stderr.strip() == b"true"


def test_a_long_failure_of_cudnn_keeps_its_start_and_its_status():
    sizes = "[num_layers, input_size, num_units, dir_count]: [1, 384, 384, 1], " * 20
    line = failure.describe(RuntimeError(f"Failed to call DoRnnForward {sizes} CUDNN_STATUS_BAD"))
    assert "DoRnnForward" in line and line.endswith("CUDNN_STATUS_BAD") and len(line) < 700


def test_without_a_gpu_test_gpu_fails_and_says_so():
    variables = environment(CUDA_VISIBLE_DEVICES="")
    command = [sys.executable, "-m", "benchmarks.gpu_report"]
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert done.returncode == 1 and "no NVIDIA GPU" in done.stderr


def test_runs_are_dealt_round_the_cards_and_share_them(two_cards, monkeypatch):
    monkeypatch.setattr(gpu, "_probe", lambda _: None)
    assert pool_for([JOBLIB]).at_once == 2
    sweep = pool_for([JOBLIB, "hydra.launcher.n_jobs=4"])

    def place():
        return share(sweep.folder, sweep.at_once, sweep.gpus)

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
from reproduce import InputError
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
