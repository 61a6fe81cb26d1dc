"""One process at a time for each download, token store and run."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from reproduce.common.progress import say


def _lock_of(path: Path) -> FileLock:
    return FileLock(path.with_name(f".{path.name}.lock"))


@contextmanager
def if_free(path: Path) -> Iterator[bool]:
    """Hold the lock on `path` unless another process does. Says whether it is held here."""
    lock = _lock_of(path)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


@contextmanager
def exclusive(path: Path, give_up: Callable[[], bool] = lambda: False) -> Iterator[None]:
    """Hold the lock on `path`. The system frees it when its holder dies, even by SIGKILL."""
    path.parent.mkdir(parents=True, exist_ok=True)
    lock = _lock_of(path)
    waited = False
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            if give_up():
                raise KeyboardInterrupt from None
            if not waited:
                say(f"Waiting for another process that is working on {path}")
            waited = True
    try:
        yield
    finally:
        lock.release()
