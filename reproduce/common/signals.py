"""Signals that ask a run to save and stop."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
# submitit has Slurm send this shortly before a job's end. Windows has no such signal.
TIME_LIMIT: int | None = getattr(signal, "SIGUSR2", None)
ALL_SIGNALS = (*STOP_SIGNALS, TIME_LIMIT) if TIME_LIMIT else STOP_SIGNALS


@contextmanager
def on_signal(numbers: Sequence[int], action: Callable[[int], None]) -> Iterator[None]:
    """Call `action` on any of these signals. A second Ctrl-C interrupts as usual."""

    def handle(number: int, _: object) -> None:
        if signal.SIGINT in numbers:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        action(number)

    if threading.current_thread() is not threading.main_thread():
        numbers = ()  # Python hands signals to the main thread alone
    before = [signal.signal(number, handle) for number in numbers]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)
