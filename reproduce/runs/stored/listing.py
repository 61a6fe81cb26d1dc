"""The finished runs of a folder, newest first."""

import re
from pathlib import Path

from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.readers.info import ABOUT
from reproduce.runs.stored.folder import read_info, read_own_record

_TRAINING_FILE = "dataset.splits.train.path"
# These overrides have a column of their own, or say nothing about the run.
_SHOWN_ELSEWHERE = re.compile(r"\+*(model|dataset|test|dataset\.splits\.\w+\.(?!build).*)")


def listing(runs: Path) -> list[Json]:
    """Each run's settings and accuracies. A damaged one has an `error` in their place.

    `sets` has every set that it was scored on, and `scores` the first that each split named.
    """
    found = sorted(runs.glob(f"*/{ABOUT}"), key=lambda path: -path.stat().st_mtime)
    return [{"folder": str(path.parent), **_facts(path.parent)} for path in found]


def in_a_line(run: Json) -> Json:
    if "error" in run:
        return {"folder": run["folder"], "model": "(damaged)"}
    given = dict(override.partition("=")[::2] for override in run["overrides"])
    shown = [
        f"{key}={value}" for key, value in given.items() if not _SHOWN_ELSEWHERE.fullmatch(key)
    ]
    return {
        "folder": run["folder"],
        "model": run["model"],
        "data": str(given.get(_TRAINING_FILE, run["dataset"])).strip("'"),
        "settings": " ".join(shown),
        "valid": _accuracies(run, "valid"),
        "test": _accuracies(run, "test"),
    }


def _accuracies(run: Json, split: str) -> str | None:
    sets = [one for one in run["sets"] if one["split"] == split]
    if len(sets) > 1:
        return ", ".join(f"{one['accuracy']:.2f} of {one['questions']:,}" for one in sets)
    return f"{run['scores'][split]:.2f}" if split in run["scores"] else None


def _facts(folder: Path) -> Json:
    try:
        info, record = read_info(folder), read_own_record(folder)
    except InputError as error:
        return {"error": str(error)}
    sets = []
    scores: dict[str, float] = {}
    for digest, one in record.sets.items() if record else ():
        about = {"set": digest, "split": one.split, "questions": one.credit.shape[0]}
        sets.append(about | {"accuracy": one.accuracy})
        scores.setdefault(one.split, one.accuracy)
    if info.curve and "holdout" not in info.config["training"]:
        scores.setdefault("valid", max(point.valid for point in info.curve))
    return {
        "model": info.model,
        "dataset": info.dataset,
        "seed": info.seed,
        "command": info.origin.command,
        "overrides": info.origin.overrides,
        "settings": info.config,
        "scores": scores,
        "sets": sets,
    }
