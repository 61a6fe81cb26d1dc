"""Starting Keras: quietly, with the threads and memory settings that training wants."""

import atexit
import ctypes
import gc
import os
import platform
import sys
import warnings
from functools import cache
from importlib.util import find_spec

from reproduce.common.errors import InputError, unknown

CORES_VARIABLE = "REPRODUCE_CORES"  # a launcher's share of the machine for one run
SPEEDUPS_VARIABLE = "REPRODUCE_SPEEDUPS"
SPEEDUPS = ("graphs", "triton")  # for PyTorch on an NVIDIA GPU
PRECISIONS = ("float32", "bfloat16", "auto")  # that a user can ask for
_ONEDNN_VARIABLE = "TF_ENABLE_ONEDNN_OPTS"
_OTHER_GPUS = {"mps": "Apple, through Metal", "xpu": "Intel"}  # by PyTorch's names
_MOST_THREADS = 16  # in one operation: a batch of 32 cannot be split much further


def cores() -> int:
    available = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return int(os.environ.get(CORES_VARIABLE, available))


def speedups() -> list[str]:
    """Those of `SPEEDUPS` that are turned on."""
    asked = os.environ.get(SPEEDUPS_VARIABLE, "").replace(",", " ").split()
    for name in asked:
        if name not in SPEEDUPS:
            raise unknown(f"value for {SPEEDUPS_VARIABLE}", name, SPEEDUPS)
    if asked and not _takes_speedups():
        raise InputError(f"{SPEEDUPS_VARIABLE} needs KERAS_BACKEND=torch and an NVIDIA GPU.")
    return [name for name in SPEEDUPS if name in asked]


@cache
def _takes_speedups() -> bool:
    return import_quietly() == "torch" and _torch_device_type() == "cuda"


def _cpu_info(field: str) -> str:
    if sys.platform == "linux":
        with open("/proc/cpuinfo") as info:
            for line in info:
                key, _, value = line.partition(":")
                if key.strip() == field:
                    return value.strip()
    return ""


def processor() -> str:
    """A virtual machine may give several generations one name, which then needs their numbers."""
    name = _cpu_info("model name")
    if name and not any(map(str.isdigit, name)):
        return f"{name}, family {_cpu_info('cpu family')} model {_cpu_info('model')}"
    return name or platform.machine()


def has_bfloat16() -> bool:
    return "avx512_bf16" in _cpu_info("flags").split()


def uses_onednn() -> bool:
    """Whether TensorFlow computes with oneDNN, which builds a kernel for each shape it meets."""
    return os.environ.get(_ONEDNN_VARIABLE) == "1"


def choose_onednn(wanted: bool) -> None:
    """Overrule the choice that the CPU's features make. TensorFlow must not have started."""
    os.environ[_ONEDNN_VARIABLE] = str(int(wanted))


def _configure_tensorflow() -> None:
    """TensorFlow reads these once, as it starts. The user's own values win."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    if "tensorflow" not in sys.modules:
        # Its own kernels stop at AVX2. oneDNN's use AVX-512, and gain nothing without it.
        has_avx512 = "avx512f" in _cpu_info("flags").split()
        os.environ.setdefault(_ONEDNN_VARIABLE, "1" if has_avx512 else "0")
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8192")


def import_quietly(backend: str | None = None) -> str:
    """Import Keras, and return its backend's name.

    TensorFlow writes notices straight to descriptor 2 while it loads, whatever its log level.
    """
    if "keras" in sys.modules and not backend:
        require_float32()
        return str(sys.modules["keras"].backend.backend())
    _configure_tensorflow()
    name = os.environ["KERAS_BACKEND"] = backend or os.environ.get("KERAS_BACKEND", "tensorflow")
    if name not in ("tensorflow", "torch"):
        raise InputError(f"KERAS_BACKEND is '{name}'. The readers run on tensorflow or torch.")
    if not find_spec(name):
        raise InputError(f"KERAS_BACKEND is '{name}', which needs `pip install {name}`.")
    # On a GPU, PyTorch asks for a method of its own RNN modules, which Keras's layers do not have.
    warnings.filterwarnings("ignore", "RNN module weights are not part of single contiguous")
    saved = os.dup(2)
    try:
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        import keras  # noqa: F401

        if name == "tensorflow":
            import tensorflow as tf

            tf.get_logger().setLevel("ERROR")
            tf.config.list_physical_devices()
    finally:
        os.dup2(saved, 2)
        os.close(saved)
    require_float32()
    return name


def require_float32() -> None:
    """The readers choose their own precision, product by product, and keep all else in float32."""
    import keras

    instead = "For quicker products, use training.precision, or --precision in scoring."
    if keras.config.floatx() != "float32":
        raise InputError(
            f"Keras's floatx is {keras.config.floatx()}, and the readers need float32. Change it "
            f"in keras.json, or with keras.config.set_floatx. {instead}"
        )
    if keras.config.dtype_policy().name != "float32":
        raise InputError(
            f"Keras's global dtype policy is {keras.config.dtype_policy().name}, and the readers "
            f"need float32. Change it with keras.config.set_dtype_policy. {instead}"
        )


def take_process(threads: int | None = None) -> None:
    """Set up a process that is ours alone, before it makes any tensor."""
    keep_freed_memory()
    gc.disable()  # the imports' objects are never garbage, and searching them takes seconds
    try:
        backend = import_quietly()
    finally:
        gc.freeze()
        gc.enable()
    if backend == "torch":
        import torch

        torch.set_num_threads(_threads(threads))
        atexit.register(gc.unfreeze)  # or Triton, which PyTorch imports, reports a leak at length
    else:
        import tensorflow as tf

        tf.config.threading.set_intra_op_parallelism_threads(_threads(threads))
        tf.config.threading.set_inter_op_parallelism_threads(cores())


def use_precision(wanted: str | None) -> str:
    """Returns what one of `PRECISIONS` comes to for a Keras reader on this machine."""
    backend, on_gpu = import_quietly(), device().startswith("GPU")
    pays = wanted == "auto" and uses_onednn()
    if (pays or wanted == "bfloat16") and has_bfloat16() and backend == "tensorflow" and not on_gpu:
        return "bfloat16"
    if wanted == "bfloat16":
        raise InputError(
            "The precision bfloat16 needs TensorFlow on Linux, no GPU, and a CPU with "
            f"AVX-512 BF16. This is {backend} on {device()}."
        )
    return "tf32" if on_gpu and _use_tf32(backend, wanted != "float32") else "float32"


def _use_tf32(backend: str, wanted: bool) -> bool:
    """Whether the GPU rounds the operands of its GRUs' products. Ampere and later ones can."""
    if backend == "torch":
        import torch

        if _torch_device_type() != "cuda":
            return False
        torch.backends.cudnn.allow_tf32 = wanted
        if "triton" in speedups():  # the GRUs' products that it takes from cuDNN
            torch.backends.cuda.matmul.allow_tf32 = wanted
        generation = torch.cuda.get_device_capability()
    else:
        import tensorflow as tf

        tf.config.experimental.enable_tensor_float_32_execution(wanted)
        details = tf.config.experimental.get_device_details(tf.config.get_visible_devices("GPU")[0])
        generation = details.get("compute_capability", (0, 0))
    return wanted and generation >= (8, 0) and os.environ.get("NVIDIA_TF32_OVERRIDE") != "0"


def _torch_device_type() -> str:
    import keras

    return str(keras.ops.zeros(()).device.type)


def _threads(wanted: int | None) -> int:
    return wanted or min(cores(), _MOST_THREADS)


def keep_freed_memory() -> None:
    """Otherwise glibc hands each large tensor back, and the next step faults its pages in again."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_max, arena_max = -1, -4, -8
        for option, value in ((trim_threshold, 2**31 - 1), (mmap_max, 0), (arena_max, 1)):
            ctypes.CDLL(None).mallopt(option, value)


def peak_bytes() -> int:
    """The most memory that this process has held."""
    import resource  # Windows has none

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def device() -> str:
    """What the started backend computes on."""
    import keras

    if keras.backend.backend() == "torch":
        import torch

        kind = _torch_device_type()
        if kind != "cpu":
            name = torch.cuda.get_device_name() if kind == "cuda" else _OTHER_GPUS.get(kind, kind)
            return f"GPU ({', '.join([name, *speedups()])})"
    else:
        import tensorflow as tf

        for gpu in tf.config.get_visible_devices("GPU"):
            return f"GPU ({tf.config.experimental.get_device_details(gpu).get('device_name')})"
    return f"CPU ({processor()}, {cores()} {'core' if cores() == 1 else 'cores'})"
