"""The files that say what a run is, in today's format whichever release wrote them."""

from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from reproduce.common import json_files
from reproduce.common.errors import InputError
from reproduce.datasets import seen
from reproduce.datasets.token_store import Ints, Store
from reproduce.readers.info import ABOUT, Named, Record, RunInfo
from reproduce.runs.identity.settings import checksum
from reproduce.runs.stored import migration

STARTED = "started.json"  # in the folder of an unfinished run: its name and identity
OWN_RECORD = "record.json"  # in a finished one's: the scores of the weights beside it
FAILURE = "failure.txt"  # why its last attempt failed
AGAIN = "again"  # inside a finished run: its forced repeat, until that has finished too
SHIPPED = Path(__file__).parents[2] / "trained"
T = TypeVar("T", bound=Named)


class Seen(NamedTuple):
    """Which of some questions stand in a reader's training text."""

    found: Ints
    is_complete: bool  # if not, nothing is known of the others


def read(path: Path, kind: str, shape: type[T], name: str) -> T:
    """`name` is that of the run's folder, or of its record's file."""
    return json_files.read(path, kind, shape, partial(migration.upgraded, name=name))


def holds_its_name(run: Named, name: str) -> bool:
    """False if its identity has been edited, or its file or folder has been renamed."""
    return run.name == name and run.checksum == checksum(name, run)


def located(folder: Path) -> Path:
    """A name stands for a run in `runs`, or for a shipped reader, unless it is a path here."""
    if len(folder.parts) == 1 and not folder.exists():
        named, shipped = Path("runs", folder), SHIPPED / folder
        if named.is_symlink():
            folder = named
        elif (shipped / ABOUT).is_file():
            folder = shipped
    return folder.resolve() if folder.is_symlink() else folder


def read_info(folder: Path) -> RunInfo:
    if not (folder / ABOUT).is_file():
        unfinished = any(folder.glob("checkpoint*"))
        cause = "is unfinished: repeat its command to resume it" if unfinished else "is no run"
        raise InputError(f"{folder} {cause} (it has no {ABOUT}).")
    return read(folder / ABOUT, "run", RunInfo, folder.name)


def read_own_record(folder: Path) -> Record | None:
    path = folder / OWN_RECORD
    return read(path, "record", Record, folder.name) if path.exists() else None


def seen_by(folder: Path, asked: Store) -> Seen:
    """A shipped reader, or a run from before format 3, keeps no hashes."""
    if (hashes := seen.load(folder / seen.SEEN)) is not None:
        return Seen(seen.among(hashes, asked), bool(read_info(folder).has_all_hashes))
    if (hashes := seen.load(folder / migration.SEEN_BY_TOKENS)) is not None:
        return Seen(migration.seen_by_tokens(hashes, asked), is_complete=False)
    return Seen(np.zeros(len(asked), bool), is_complete=False)
