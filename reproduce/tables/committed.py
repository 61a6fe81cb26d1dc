"""The results that `check` compares others with."""

import io
import os
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from reproduce.runs.stored.records import Records
from reproduce.tables.result import Result
from reproduce.tables.table_files import read_table


@dataclass(frozen=True)
class Committed:
    table: Result
    records: Records


@contextmanager
def committed_folder(profile: str, against: Path | None) -> Iterator[Path]:
    """A profile's folder under `against`, or else under `results`.

    In a git checkout, `results` is taken as it was last committed, whatever has been written over
    it since.
    """
    folder = Path(against or "results", profile)
    archive = _git("archive", "HEAD", "--", folder) if not against else None
    if not archive:
        yield folder
        return
    with (
        tempfile.TemporaryDirectory() as scratch,
        tarfile.open(fileobj=io.BytesIO(archive)) as files,
    ):
        files.extractall(scratch, filter="data")
        yield scratch / folder


def committed_profiles(results: Path) -> list[str]:
    """Those of which git's last commit has a table in this folder."""
    listed = _git("ls-tree", "-r", "-z", "--name-only", "HEAD", "--", results) or b""
    tables = (Path(name) for name in os.fsdecode(listed).split("\0") if name.endswith(".json"))
    inside = (path for path in tables if path.parent.parent.resolve() == results.resolve())
    return sorted({path.parent.name for path in inside})


def committed_table(checked: Path, folder: Path) -> Committed | None:
    """The table of the same name in `folder`. A table is never compared with its own file."""
    path = folder / checked.name
    if path.exists() and not path.samefile(checked):
        return Committed(read_table(path), Records(folder))
    return None


def _git(*arguments: str | Path) -> bytes | None:
    if not shutil.which("git"):
        return None
    done = subprocess.run(["git", *arguments], capture_output=True)
    return done.stdout if done.returncode == 0 else None
