"""Sharing a machine's cores and GPUs among the runs of one command."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

from filelock import FileLock, Timeout

from reproduce.common import backend


@contextmanager
def share(folder: Path, at_once: int, gpus: Sequence[str]) -> Iterator[dict[str, str]]:
    """Environment variables that give one of `at_once` runs its cores and its GPU.

    There is a place for each run, and the places are spread evenly over the GPUs.
    """
    variables = {backend.CORES_VARIABLE: str(max(1, backend.cores() // at_once))}
    if at_once == 1 or not gpus:
        yield variables
        return
    for place in cycle(range(at_once)):
        try:
            held = FileLock(folder / f"place{place}.lock").acquire(timeout=0.01)
        except Timeout:
            continue
        with held:
            yield variables | {"CUDA_VISIBLE_DEVICES": gpus[place % len(gpus)]}
        return
