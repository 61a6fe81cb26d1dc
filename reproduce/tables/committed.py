"""The table that `check` compares another with."""

import shutil
import subprocess
from pathlib import Path

from reproduce.common import json_files
from reproduce.tables.result import Result
from reproduce.tables.table_files import read_table


def committed_table(checked: Path, against: Path | None) -> Result | None:
    """The table of the same profile and name under `against`, or else under `results`.

    In a git checkout, `results` is taken as it was last committed, whatever has been written over
    it since. A table is never compared with its own file.
    """
    path = Path(against or "results", checked.parent.name, checked.name)
    content = _last_committed(path) if not against else None
    if content:
        return json_files.parse(content, path, "table", Result)
    if path.exists() and not path.samefile(checked):
        return read_table(path)
    return None


def _last_committed(path: Path) -> bytes | None:
    if not shutil.which("git"):
        return None
    shown = subprocess.run(["git", "show", f"HEAD:./{path.as_posix()}"], capture_output=True)
    return shown.stdout if shown.returncode == 0 else None
