"""Which GPUs the machine has, and why a backend cannot compute on them, if it cannot."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from importlib import metadata

from reproduce.common.errors import InputError

_INSTALL = 'run `pip install ".[gpu]"` in a clone'
_LISTED = "the backend lists a GPU"
# A backend lists GPUs that it has no kernels for, so each of these takes a GRU step on one.
# A process of its own lets the library speak freely, and crash.
_PROBES = {
    "tensorflow": f"""
import tensorflow as tf, keras
if not tf.config.list_physical_devices("GPU"):
    exit(1)
print("{_LISTED}", flush=True)
gru = keras.layers.GRU(4, use_cudnn=True)
with tf.GradientTape() as tape:
    states = gru(tf.ones([2, 3, 4]), training=True)
tape.gradient(states, gru.trainable_weights)[0].numpy()
""",
    "torch": f"""
import torch
torch.cuda.init()
print("{_LISTED}", flush=True)
states, _ = torch.nn.GRU(4, 4).cuda()(torch.ones(3, 2, 4).cuda())
states.sum().backward()
torch.cuda.synchronize()
""",
}
_COMPLAINT = re.compile(
    r"^(?:[WEF]\d{4} .*?\] |\S+ \S+: [WEF] .*?\] |[\w.]*Error: )(.+)", re.MULTILINE
)
# The process that asks may be the one that holds the GPU, so this says nothing against it.
_IN_USE = re.compile("busy or unavailable|DEVICE_UNAVAILABLE|out of memory", re.IGNORECASE)
_CUDNNS = ("nvidia-cudnn-cu12", "nvidia-cudnn-cu13")
# Compute capabilities. The libraries' usual builds serve Turing (7.5) to Hopper (9.0).
_OLDEST, _TOO_NEW = 7.5, 10.0


@dataclass(frozen=True)
class Fault:
    is_listed: bool  # if so, the backend would choose the GPU, and then fail on it
    complaint: str  # the library's own words


def visible() -> list[str]:
    """The NVIDIA GPUs that this process may use, as CUDA_VISIBLE_DEVICES would name them."""
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [name for name in visible.split(",") if name not in ("", "-1")]
    return _ask_driver("uuid")


def why_unused(backend: str | None = None) -> str | None:
    """Names the GPU, the cause and the cure. None if the backend can use a GPU, or there is none.

    A GPU that the backend would choose and then fail on is an `InputError`.
    """
    backend = backend or os.environ.get("KERAS_BACKEND", "tensorflow")
    fault = _probe(backend) if visible() and backend in _PROBES else None
    if not fault:
        return None
    names = ", ".join(dict.fromkeys(_ask_driver("name"))) or f"GPU {','.join(visible())}"
    why = f'{backend} says: "{fault.complaint[:300].strip()}". {_cure(backend)}'
    if fault.is_listed:
        raise InputError(
            f"A GRU cannot run on the GPU ({names}). {why} "
            "To use the CPU instead, set CUDA_VISIBLE_DEVICES=-1."
        )
    return f"The GPU ({names}) is not used, so the work is done on the CPU. {why}"


def require_working() -> None:
    """Refuse a GPU that the backend would choose and then fail on. Call it before the backend
    starts, since the trial needs some of the GPU's memory.
    """
    why_unused()


def _ask_driver(field: str) -> list[str]:
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", f"--query-gpu={field}", "--format=csv,noheader"]
    listed = subprocess.run(query, capture_output=True, text=True)
    return listed.stdout.strip().splitlines() if listed.returncode == 0 else []


@cache
def _probe(backend: str) -> Fault | None:
    variables = {"TF_CPP_MIN_LOG_LEVEL": "0", "KERAS_BACKEND": backend}
    done = subprocess.run(
        [sys.executable, "-c", _PROBES[backend]],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode == 0 or _IN_USE.search(done.stderr):
        return None
    complaints = _COMPLAINT.findall(done.stderr) or ["no GPU was found"]
    # cuDNN logs the cause. The errors that follow only say that some operation has failed.
    of_cudnn = [one for one in complaints if re.search("cudnn|kernel image|PTX", one, re.I)]
    is_listed = _LISTED in done.stdout
    return Fault(is_listed, of_cudnn[0] if is_listed and of_cudnn else complaints[-1])


def _cure(backend: str) -> str:
    cudnns = [name for name in _CUDNNS if _version(name)]
    capabilities = [float(one) for one in _ask_driver("compute_cap") if re.match(r"\d+\.\d", one)]
    is_old = any(capability < _OLDEST for capability in capabilities)
    is_new = any(capability >= _TOO_NEW for capability in capabilities)
    if len(cudnns) > 1:
        return (
            f"{' and '.join(cudnns)} are both installed, and overwrite each other's files. Give "
            "TensorFlow (the `gpu` extra) and PyTorch (`pretrained`) an environment each."
        )
    if backend == "torch":
        if is_old:
            return "This GPU is too old for PyTorch's usual build: install its build for CUDA 12.6."
        if is_new:
            return "This GPU needs PyTorch 2.7 or later, built for CUDA 12.8 or later."
        return "Install a CUDA build of PyTorch: `pip install --force-reinstall torch`."
    if _version("tensorflow") == "2.21.0":
        return f"TensorFlow 2.21.0 cannot load its own CUDA libraries: {_INSTALL}."
    if not cudnns:
        return f"TensorFlow's CUDA libraries are not installed: {_INSTALL}."
    if is_old:
        return f"This GPU is too old for the latest cuDNN: `pip install {cudnns[0]}==9.10.2.21`."
    if is_new:
        return (
            "This GPU is newer than TensorFlow's kernels. In an environment without the `gpu` "
            "extra, run `pip install torch`, and set KERAS_BACKEND=torch."
        )
    return f"Check the driver with `nvidia-smi`, and {_INSTALL}."


def _version(package: str) -> str | None:
    return next((found.version for found in metadata.distributions(name=package)), None)
