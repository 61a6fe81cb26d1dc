"""Contenders take turns on each batch. Each has its own process, memory and threads."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from importlib import import_module
from multiprocessing import get_context
from typing import Any, Protocol

from reproduce.common import backend
from reproduce.common.orphans import end_with

Steps = dict[str, Callable[[Any], object]]  # train and infer; each returns once it has finished
TASKS = ("train", "infer")
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")
_PAUSE = 0.05  # for the last contender's threads to stop spinning
_own: Steps = {}


class Load(Protocol):
    """The batches of each task, in the form that the contenders take."""

    @property
    def warm_up(self) -> Mapping[str, Sequence[object]]: ...

    def batches_for(self, task: str) -> Sequence[object]: ...


@dataclass
class Timed:
    device: str
    precision: str | None = None  # of our own reader; the peers keep float32
    seconds: dict[str, list[float]] = field(default_factory=dict)  # by task, for each batch
    start_megabytes: int = 0  # with libraries and weights, before any step
    peak_megabytes: int = 0


def process() -> ProcessPoolExecutor:
    """A contender's process. NumPy and PyTorch get our own reader's cores, whatever the shell says:
    with fewer, the peer would look slow and the floor high."""
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, str(backend.cores())))
    return ProcessPoolExecutor(1, get_context("spawn"), end_with, (os.getpid(),))


def hold(contenders: Mapping[str, tuple[str, Load]], tasks: Sequence[str]) -> dict[str, Timed]:
    """Time each (module, workload). Untimed batches first let each trace and grow its heap."""
    with ExitStack() as stack:
        pools = {name: stack.enter_context(process()) for name in contenders}
        starting = {name: pools[name].submit(_start, *contenders[name]) for name in pools}
        timed = {name: future.result() for name, future in starting.items()}
        rounds = min(len(load.batches_for(tasks[0])) for _, load in contenders.values())
        for task in tasks:
            for name, (_, load) in contenders.items():
                for batch in load.warm_up[task]:
                    pools[name].submit(_time, task, batch).result()
            for at in range(rounds):
                for name, (_, load) in contenders.items():
                    time.sleep(_PAUSE)
                    seconds = pools[name].submit(_time, task, load.batches_for(task)[at]).result()
                    timed[name].seconds.setdefault(task, []).append(seconds)
        for name, pool in pools.items():
            timed[name].peak_megabytes = pool.submit(_peak).result()
    return timed


def kernels(load: Load) -> dict[str, dict[str, int]]:
    """As `kernels.counted` gives them, in a process whose Keras is on PyTorch."""
    with process() as pool:
        return pool.submit(_count, load).result()


def _count(load: Load) -> dict[str, dict[str, int]]:
    os.environ.update({"KERAS_BACKEND": "torch", backend.SPEEDUPS_VARIABLE: ""})
    return dict(import_module("reproduce.benchmark.kernels").counted(load))


def _start(module: str, load: Load) -> Timed:
    backend.keep_freed_memory()  # it speeds the peers up too
    steps, *about = import_module(f"reproduce.benchmark.{module}").prepare(load)
    _own.update(steps)
    return replace(Timed(*about), start_megabytes=_peak())


def _time(task: str, batch: object) -> float:
    started = time.perf_counter()
    _own[task](batch)
    return time.perf_counter() - started


def _peak() -> int:
    return backend.peak_bytes() // 2**20
