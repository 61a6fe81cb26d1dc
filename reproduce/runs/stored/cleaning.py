"""What runs and caches take on disk, and deleting those that the user names."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from os import PathLike
from pathlib import Path

from reproduce.common.cache import default_data_dir
from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.common.locks import if_free
from reproduce.runs.stored.listing import FAILED, RUNNING, STOPPED, list_runs

# Each is made again when it is next needed.
CACHES = {
    "prepared": "questions as arrays",
    "tags": "spaCy's tags of books and questions",
    "encoder-states": "a frozen encoder's states",
    "indexes": "of word vectors and repeated questions, and timings",
}
_FOLDERS = {"tagged": "tags", "bert": "encoder-states"}
_FOLDERS |= dict.fromkeys(("facts", "repeated", "fingerprints"), "indexes")


def disk_use(
    runs_dir: str | PathLike[str] = "runs", data_dir: str | PathLike[str] | None = None
) -> list[Json]:
    """Each run and each cache, with its `name`, `what` it is, its `paths` and their `bytes`.

    Args:
        runs_dir: The folder of the runs.
        data_dir: The folder of the data. By default it is the one that `train` uses.

    Examples:
        >>> _ = train(model="frequency", settings={"profile": "smoke"})
        >>> [one["what"] for one in disk_use() if one["state"]]
        ['frequency on pd']
    """
    found = []
    for run in list_runs(runs_dir):
        what = f"{run['model']} on {run['dataset']}" if run["model"] else "a run"
        about = {"name": Path(run["folder"]).name, "names": run["names"], "state": run["state"]}
        found.append(about | {"what": what, "paths": [run["folder"]]})
    caches = _caches(Path(data_dir or default_data_dir(), "prepared"))
    for name, what in CACHES.items():
        found.append(
            {"name": name, "names": [], "state": None, "what": what, "paths": caches[name]}
        )
    return [one | {"bytes": sum(map(_size, one["paths"]))} for one in found]


def clean(
    names: Iterable[str | PathLike[str]],
    confirm: Callable[[list[Json]], bool],
    runs_dir: str | PathLike[str] = "runs",
    data_dir: str | PathLike[str] | None = None,
) -> list[Json]:
    """Delete some runs and caches, and return their entries of `disk_use`.

    It never touches a running run, a record in `results`, or a downloaded archive.

    Args:
        names: Each is a run's folder or name, a cache's name, or "stopped" or "failed" for all
            such runs.
        confirm: It is given those entries first. Nothing is deleted unless it returns true.
        runs_dir: The folder of the runs.
        data_dir: The folder of the data. By default it is the one that `train` uses.

    Examples:
        >>> run = train(model="frequency", settings={"profile": "smoke"})
        >>> _ = clean([run.folder], confirm=lambda entries: True)
        >>> run.folder.exists()
        False
    """
    every = disk_use(runs_dir, data_dir)
    chosen = {one["name"]: one for name in names for one in _meant(str(name), every)}
    entries = list(chosen.values())
    # Any run may be reading from any cache.
    has_a_cache = any(name in CACHES for name in chosen)
    guarded = [one for one in (every if has_a_cache else entries) if one["state"]]
    _refuse_running(one["name"] for one in guarded if one["state"] == RUNNING)
    if not entries or not confirm(entries):
        return []
    with ExitStack() as held:
        locks = {one["name"]: if_free(Path(one["paths"][0])) for one in guarded}
        _refuse_running([name for name, lock in locks.items() if not held.enter_context(lock)])
        for one in entries:
            for path in one["paths"]:
                shutil.rmtree(path)
            for name in one["names"]:
                Path(runs_dir, name).unlink()
    return entries


def _meant(name: str, every: Sequence[Json]) -> list[Json]:
    if name in (STOPPED, FAILED):
        return [one for one in every if one["state"] == name]
    for one in every:
        is_its_folder = one["state"] and Path(name).resolve() == Path(one["paths"][0]).resolve()
        if name in (one["name"], *one["names"]) or is_its_folder:
            return [one]
    raise InputError(
        f"{name} is no run of runs_dir, and no cache ({', '.join(CACHES)}). Nothing was deleted."
    )


def _refuse_running(names: Iterable[str]) -> None:
    for name in names:
        raise InputError(f"Run {name} is running, so nothing was deleted.")


def _caches(prepared: Path) -> dict[str, list[str]]:
    """Only what is known to be ours."""
    found: dict[str, list[str]] = {name: [] for name in CACHES}
    for folder in sorted(prepared.glob("*/")):
        is_a_store = (folder / "store.json").is_file() and not folder.suffix
        name = "prepared" if is_a_store else _FOLDERS.get(folder.name)
        if name and not folder.is_symlink():
            found[name].append(str(folder))
    return found


def _size(folder: str) -> int:
    total = 0
    for path in Path(folder).rglob("*"):
        with suppress(FileNotFoundError):  # a running run replaces its files
            total += path.lstat().st_size if path.is_file() else 0
    return total
