"""Writing files so that a failure or a kill never leaves half of one, or loses another's."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from reproduce.common.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path that becomes `path` once it is whole. On any failure `path` is untouched."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        with scratch.open("rb") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        scratch.unlink(missing_ok=True)


def refuse_taken(outputs: Iterable[Path]) -> None:
    """For the commands that take `-o` and `--force`."""
    for path in outputs:
        if os.path.lexists(path):
            raise InputError(f"{path} exists. Name another folder with -o, or add --force.")


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A scratch folder that becomes `path` once it is whole. Nothing there is ever replaced."""
    if os.path.lexists(path) and not (path.is_dir() and not any(path.iterdir())):
        raise InputError(f"{path} exists. Name a new or empty folder.")
    path = path.resolve()
    require_writable(path.parent)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    scratch.mkdir(parents=True)
    try:
        yield scratch
        scratch.replace(path)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def discard_scratch(folder: Path, names: str = ".*") -> None:
    """Remove what killed processes left there, for the files whose names match."""
    for scratch in folder.glob(".[0-9]*.*"):
        if re.fullmatch(rf"\.\d+\.({names})", scratch.name) and scratch.is_file():
            scratch.unlink()


def is_someone_elses(path: Path, mark: str) -> bool:
    """Whether something stands there that is not a file with our `mark` near its start."""
    if path.is_symlink() or (path.exists() and not path.is_file()):
        return True
    if not path.exists():
        return False
    with path.open("rb") as file:
        return mark.encode() not in file.read(500)


def require_writable(folder: Path) -> None:
    """Tries it, without making the folder."""
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise InputError(f"Cannot write to {nearest}: {error.strerror}.") from None


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")
