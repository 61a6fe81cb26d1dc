"""The names that a user gives runs. Each is a link beside the run's folder."""

import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from reproduce.common.errors import InputError
from reproduce.runs.stored.folder import SHIPPED

_NAME = re.compile(r"\w[\w.+=-]{0,99}")
_RUNS_OWN = re.compile(r"[0-9a-f]{12}(-[0-9a-f]{12})?")
# Other folders of `runs_dir`, and what `clean` takes besides runs.
_RESERVED = {"tables", "questions", "curves", "summaries"}
_RESERVED |= {"stopped", "failed", "prepared", "tags", "encoder-states", "indexes"}


def give(folders: Mapping[str, Path], overwrite: bool) -> None:
    """By name. None is given unless all can be."""
    for name, folder in folders.items():
        _check(name, folder, overwrite)
    for name, folder in folders.items():
        folder.parent.mkdir(parents=True, exist_ok=True)
        folder.with_name(name).unlink(missing_ok=True)
        folder.with_name(name).symlink_to(folder.name, target_is_directory=True)


def by_folder(runs: Path) -> dict[str, list[str]]:
    found = defaultdict(list)
    for link in sorted(filter(Path.is_symlink, runs.glob("*"))):
        found[str(link.readlink())].append(link.name)
    return found


def _check(name: str, folder: Path, overwrite: bool) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(f"name={name}: use letters, digits and the marks . _ - + =")
    link = folder.with_name(name)
    is_in_use = name in _RESERVED or _RUNS_OWN.fullmatch(name) or (SHIPPED / name).exists()
    if is_in_use or (link.exists() and not link.is_symlink()):
        raise InputError(f"name={name} means something else already. Choose another.")
    if link.exists() and link.readlink() != Path(folder.name) and not overwrite:
        raise InputError(f"{name} is the name of run {link.readlink()}. overwrite=true moves it.")
