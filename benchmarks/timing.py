"""Timing one whole process."""

import os
import subprocess
import sys
import time

from reproduce.common.json_files import Json


def timed(label: str, *arguments: object) -> Json:
    """A command of ours: its seconds, and the peak memory of its largest process."""
    return timed_python(label, "-m", "reproduce", *arguments)


def timed_python(label: str, *arguments: object) -> Json:
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise OSError(f"{label} failed, so its time means nothing.")
    seconds = round(time.perf_counter() - started, 1)
    return {"work": label, "seconds": seconds, "peak_megabytes": usage.ru_maxrss // 1024}
