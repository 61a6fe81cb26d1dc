"""What the runs of one command share: the signal to stop, and a machine's cores and GPUs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from filelock import FileLock, Timeout

from reproduce.common import backend


@dataclass(frozen=True)
class Pool:
    """What the runs of one command share."""

    folder: Path  # a file `stop` in it asks every run to save and stop
    at_once: int  # runs that share this machine
    gpus: Sequence[str]  # the runs are spread evenly over these
    command: int | None  # its process, unless the runs are jobs of a cluster

    def open(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "stop").unlink(missing_ok=True)  # of an earlier command with this folder

    def stop(self) -> None:
        (self.folder / "stop").touch()

    def stopping(self) -> bool:
        return (self.folder / "stop").exists()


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
