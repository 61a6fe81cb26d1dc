"""Which GPUs the machine has, and why the backend does not use them, if it does not."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from importlib import metadata

_INSTALL = 'run `pip install ".[gpu]"` in a clone'
# Each exits with 0 if it has a GPU. A process of its own lets the library speak freely.
_PROBES = {
    "tensorflow": "import tensorflow as tf; exit(not tf.config.list_physical_devices('GPU'))",
    "torch": "import torch; torch.cuda.init()",
}
_COMPLAINT = re.compile(r"^(?:[WE]\d{4} .*?\] |\S+ \S+: [WE] .*?\] |\w*Error: )(.+)", re.MULTILINE)


def visible() -> list[str]:
    """The NVIDIA GPUs that this process may use, as CUDA_VISIBLE_DEVICES would name them."""
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [name for name in visible.split(",") if name not in ("", "-1")]
    return _ask_driver("uuid")


def why_unused() -> str | None:
    """Names the GPU, the cause and the cure. None if the backend can use a GPU, or has none."""
    if not visible():
        return None
    backend = os.environ.get("KERAS_BACKEND", "tensorflow")
    complaint = _probe(backend) if backend in _PROBES else None
    if complaint is None:
        return None
    names = ", ".join(dict.fromkeys(_ask_driver("name"))) or f"GPU {','.join(visible())}"
    return f"The GPU ({names}) is not used, so training is on the CPU. {_cause(backend, complaint)}"


def _ask_driver(field: str) -> list[str]:
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", f"--query-gpu={field}", "--format=csv,noheader"]
    listed = subprocess.run(query, capture_output=True, text=True)
    return listed.stdout.strip().splitlines() if listed.returncode == 0 else []


@cache
def _probe(backend: str) -> str | None:
    """None if the backend gets a GPU, and else its last complaint."""
    done = subprocess.run(
        [sys.executable, "-c", _PROBES[backend]],
        env=os.environ | {"TF_CPP_MIN_LOG_LEVEL": "0"},
        capture_output=True,
        text=True,
        errors="replace",
    )
    return ["no GPU was found", *_COMPLAINT.findall(done.stderr)][-1] if done.returncode else None


def _cause(backend: str, complaint: str) -> str:
    said = f'{backend} says: "{complaint[:200].strip()}"'
    if backend == "torch":
        return f"{said}. Install a CUDA build of PyTorch: `pip install --force-reinstall torch`."
    if _version("tensorflow") == "2.21.0":
        return f"TensorFlow 2.21.0 cannot load its own CUDA libraries: {_INSTALL}."
    if not (_version("nvidia-cudnn-cu12") or _version("nvidia-cudnn-cu13")):
        return f"TensorFlow's CUDA libraries are not installed: {_INSTALL}. {said}."
    return f"{said}. Check the driver with `nvidia-smi`, and {_INSTALL}."


def _version(package: str) -> str | None:
    return next((found.version for found in metadata.distributions(name=package)), None)
