"""A run's own process, from both sides: `run_in_process` starts it, and `main` is its body."""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
import traceback
from contextlib import suppress
from pathlib import Path

from reproduce.common import orphans
from reproduce.common.errors import InputError
from reproduce.common.progress import say
from reproduce.common.signals import ALL_SIGNALS, TIME_LIMIT, on_signal
from reproduce.runs.launching import failure
from reproduce.runs.launching.execute import execute, note_failure
from reproduce.runs.launching.pool import Pool, share
from reproduce.runs.planning.job import Job

STOPPED = "stopped before it finished"


def run_in_process(job: Job, pool: Pool) -> str | None:
    """Run one job to its end. Returns why it failed, or None.

    A signal to the command stops them all. One to a launcher's worker stops its run alone.
    """
    if pool.stopping():
        return STOPPED
    in_worker = os.getpid() != pool.command
    if os.getppid() == pool.command:
        orphans.end_with(os.getppid())
    caught: list[int] = []
    path = os.pathsep.join([str(Path(__file__).parents[3]), *filter(None, sys.path)])
    with share(pool.folder, pool.at_once, pool.gpus) as variables:
        process = subprocess.Popen(
            [sys.executable, "-c", f"from {__name__} import main; main()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | variables | {"PYTHONPATH": path, "PYTHONUTF8": "1"},
        )

        def pass_on(number: int) -> None:
            caught.append(number)
            process.terminate()

        with process, on_signal(ALL_SIGNALS if in_worker else (), pass_on):
            try:
                reason, _ = process.communicate(pickle.dumps((job, pool, os.getpid())))
            except KeyboardInterrupt:
                process.kill()
                raise
    if process.returncode == 0:
        return None
    if TIME_LIMIT and TIME_LIMIT in caught and callable(requeue := signal.getsignal(TIME_LIMIT)):
        requeue(TIME_LIMIT, None)  # submitit's own handler, now that the run is saved
    if caught or pool.stopping():
        return STOPPED
    if not reason.strip():
        note_failure(job, _death(process.returncode))
    return reason.decode().strip() or _death(process.returncode)


def _death(status: int) -> str:
    if status == -signal.SIGKILL:
        return f"its process was killed, perhaps for want of memory. {failure.LESS_MEMORY}"
    return f"its process died with status {status}"


def main() -> None:
    """Reads its job from standard input. Writes the reason to standard output if it fails."""
    caught: list[int] = []
    for number in ALL_SIGNALS:
        signal.signal(number, lambda number, _: caught.append(number))
    job, pool, parent = pickle.load(sys.stdin.buffer)
    channel, sys.stdout = sys.stdout, sys.stderr

    def stopping() -> bool:
        return bool(caught) or pool.stopping() or orphans.is_gone(parent)

    try:
        job.trainer.set_up_process()
        execute(job, stopping, bar=pool.at_once == 1)
        return
    except KeyboardInterrupt:
        reason = STOPPED
    except (InputError, OSError, FloatingPointError) as error:
        reason = str(error)
    except Exception as error:
        with tempfile.NamedTemporaryFile("w", suffix=".log", dir=pool.folder, delete=False) as log:
            traceback.print_exc(file=log)
        say(f"{job.label}: the traceback is in {log.name}")
        reason = failure.describe(error)
    with suppress(BrokenPipeError):  # the parent is gone
        os.write(channel.fileno(), reason.encode())
    sys.exit(1)
