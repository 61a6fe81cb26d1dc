"""A run's own process, from both sides: `run_in_process` starts it, and `main` is its body."""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from reproduce import _backend
from reproduce._runs.job import Job
from reproduce.datasets._errors import InputError
from reproduce.datasets._progress import say

STOPPED = "stopped before it finished"
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@dataclass(frozen=True)
class Sweep:
    """What the runs of one command share."""

    folder: Path  # a file `stop` in it asks every run to save and stop
    at_once: int  # runs that share this machine

    def stop(self) -> None:
        (self.folder / "stop").touch()

    def stopping(self) -> bool:
        return (self.folder / "stop").exists()


@contextmanager
def on_signal(action: Callable[[], None]) -> Iterator[None]:
    """Call `action` on Ctrl-C or SIGTERM. A second Ctrl-C interrupts as usual."""

    def handle(number: int, _: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        action()

    before = [signal.signal(number, handle) for number in _SIGNALS]
    try:
        yield
    finally:
        for number, handler in zip(_SIGNALS, before, strict=True):
            signal.signal(number, handler)


def run_in_process(job: Job, sweep: Sweep) -> str | None:
    """Run one job to its end. Returns why it failed, or None."""
    if sweep.stopping():
        return STOPPED
    with on_signal(sweep.stop), _share_of_machine(sweep) as variables:
        path = os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)])
        done = subprocess.run(
            [sys.executable, "-c", f"from {__name__} import main; main()"],
            input=pickle.dumps((job, sweep)),
            stdout=subprocess.PIPE,
            env=os.environ | variables | {"PYTHONPATH": path, "PYTHONUTF8": "1"},
        )
    if done.returncode == 0:
        return None
    if sweep.stopping():
        return STOPPED
    return done.stdout.decode().strip() or f"its process died with status {done.returncode}"


@contextmanager
def _share_of_machine(sweep: Sweep) -> Iterator[dict[str, str]]:
    """Environment variables that give a parallel run its cores, and a GPU to itself."""
    if sweep.at_once == 1:
        yield {}
        return
    variables = {_backend.CORES_VARIABLE: str(max(1, _backend.cores() // sweep.at_once))}
    if not (devices := gpus()):
        yield variables
        return
    for turn in count():
        device = devices[turn % len(devices)]
        try:
            held = FileLock(sweep.folder / f"gpu{turn % len(devices)}.lock").acquire(timeout=0.1)
        except Timeout:
            continue
        with held:
            yield variables | {"CUDA_VISIBLE_DEVICES": device}
        return


def gpus() -> list[str]:
    if (visible := os.environ.get("CUDA_VISIBLE_DEVICES")) is not None:
        return [device for device in visible.split(",") if device not in ("", "-1")]
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader"]
    listed = subprocess.run(query, capture_output=True, text=True)
    return listed.stdout.split() if listed.returncode == 0 else []


def main() -> None:
    """Reads its job from standard input. Writes the reason to standard output if it fails."""
    caught: list[int] = []
    for number in _SIGNALS:
        signal.signal(number, lambda number, _: caught.append(number))
    job, sweep = pickle.load(sys.stdin.buffer)
    channel, sys.stdout = sys.stdout, sys.stderr
    from reproduce._runs.execute import execute

    try:
        execute(job, lambda: bool(caught) or sweep.stopping(), bar=sweep.at_once == 1)
        return
    except KeyboardInterrupt:
        reason = STOPPED
    except (InputError, OSError, FloatingPointError) as error:
        reason = str(error)
    except Exception as error:
        with tempfile.NamedTemporaryFile("w", suffix=".log", dir=job.folder, delete=False) as log:
            traceback.print_exc(file=log)
        say(f"{job.label}: the traceback is in {log.name}")
        reason = f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"
    print(reason, file=channel, flush=True)
    sys.exit(1)
