"""The runs of a folder, finished or not."""

import json
from os import PathLike
from pathlib import Path

from reproduce.common.errors import InputError, unknown
from reproduce.common.json_files import Json
from reproduce.common.locks import if_free
from reproduce.readers.info import ABOUT, PROGRESS, Started
from reproduce.runs.stored import names
from reproduce.runs.stored.folder import AGAIN, FAILURE, STARTED, read, read_info, read_own_record

FINISHED, RUNNING, STOPPED = "finished", "running", "stopped"
FAILED, DAMAGED = "failed", "damaged"
STATES = FINISHED, RUNNING, STOPPED, FAILED, DAMAGED


def list_runs(
    runs_dir: str | PathLike[str] = "runs",
    *,
    model: str | None = None,
    dataset: str | None = None,
    state: str | None = None,
) -> list[Json]:
    """Your runs, newest first, as `list --json` gives them.

    Each has its `folder`, `names`, `state`, `model` and `dataset`. A finished one has its
    `settings` and, under `sets`, its accuracy on each set of questions. An unfinished one has its
    `progress` and the command to `resume` it, and a failed or damaged one its `error`.

    Args:
        runs_dir: The folder of the runs.
        model: Keep only the runs of this model.
        dataset: Keep only those on this dataset.
        state: Keep only those that are "finished", "running", "stopped", "failed" or "damaged".

    Examples:
        >>> _ = train(model="frequency", settings={"profile": "smoke", "name": "counting"})
        >>> [run["names"] for run in list_runs(state="finished")]
        [['counting']]
    """
    if state and state not in STATES:
        raise unknown("state", state, STATES)
    runs = Path(runs_dir)
    named = names.by_folder(runs)
    folders = sorted(filter(is_a_run, runs.glob("*")), key=lambda path: -path.stat().st_mtime_ns)
    found = [{"folder": str(one), "names": named[one.name], **_facts(one)} for one in folders]
    wanted = {"model": model, "dataset": dataset, "state": state}
    return [run for run in found if all(not one or run[key] == one for key, one in wanted.items())]


def is_a_run(folder: Path) -> bool:
    files = (ABOUT, STARTED, "checkpoint.npz")
    return not folder.is_symlink() and any((folder / file).is_file() for file in files)


def _facts(folder: Path) -> Json:
    facts: Json = {"state": FINISHED, "model": None, "dataset": None}
    try:
        if (folder / ABOUT).exists():
            facts |= _of_its_result(folder)
        for attempt in (folder / AGAIN, folder):
            if (attempt / STARTED).exists() or (attempt / "checkpoint.npz").exists():
                facts |= _of_its_attempt(attempt, folder)
    except InputError as error:
        facts |= {"state": DAMAGED, "error": str(error)}
    except FileNotFoundError:  # it has just finished
        return _facts(folder) if folder.exists() else facts
    if _is_running(folder):
        facts["state"] = RUNNING
    return facts


def _is_running(folder: Path) -> bool:
    try:
        with if_free(folder) as is_free:
            return not is_free
    except OSError:  # nothing runs in a folder that cannot be written
        return False


def _of_its_attempt(attempt: Path, folder: Path) -> Json:
    """A run whose repeat is unfinished stays finished, since its first result still stands."""
    facts: Json = {"progress": None, "resume": None}
    if (attempt / STARTED).exists():
        started = read(attempt / STARTED, "start", Started, folder.name)
        facts |= {"model": started.model, "dataset": started.dataset, "resume": started.resume}
    if (attempt / PROGRESS).exists():
        facts["progress"] = json.loads((attempt / PROGRESS).read_bytes())
    if (folder / FAILURE).exists():
        facts["error"] = (folder / FAILURE).read_text("utf-8")
    if attempt == folder:
        facts["state"] = FAILED if "error" in facts else STOPPED
    return facts


def _of_its_result(folder: Path) -> Json:
    """`scores` has, for each split, the first set that went by that name."""
    info, record = read_info(folder), read_own_record(folder)
    sets = [
        {
            "set": digest,
            "split": one.split,
            "source": one.source or f"{info.dataset} {one.split}",
            "questions": one.credit.shape[0],
            "accuracy": one.accuracy,
        }
        for digest, one in (record.sets.items() if record else ())
    ]
    if info.curve and "valid" in info.data and not any(one["split"] == "valid" for one in sets):
        best = max(point.valid for point in info.curve)
        about = {"set": info.data["valid"], "split": "valid", "source": f"{info.dataset} valid"}
        sets.append(about | {"questions": None, "accuracy": best})
    return {
        "model": info.model,
        "dataset": info.dataset,
        "seed": info.seed,
        "command": info.origin.command,
        "overrides": info.origin.overrides,
        "settings": info.config,
        "scores": {one["split"]: one["accuracy"] for one in reversed(sets)},
        "sets": sets,
    }
