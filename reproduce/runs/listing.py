"""The finished runs of a folder, newest first."""

import re
import shlex
from pathlib import Path

from reproduce.common import json_files
from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.readers.info import ABOUT, Record, RunInfo
from reproduce.runs.records import OWN_RECORD

_TRAINING_FILE = "dataset.splits.train.path"
# These overrides have a column of their own, or say nothing about the run.
_SHOWN_ELSEWHERE = re.compile(r"\+*(model|dataset|test|dataset\.splits\.\w+\.(?!build).*)")


def listing(runs: Path) -> list[Json]:
    """Each run's settings and accuracies. A damaged one has an `error` in their place."""
    found = sorted(runs.glob(f"*/{ABOUT}"), key=lambda path: -path.stat().st_mtime)
    return [{"folder": str(path.parent), **_facts(path)} for path in found]


def in_a_line(run: Json) -> Json:
    if "error" in run:
        return {"folder": run["folder"], "model": "(damaged)"}
    given = dict(word.split("=", 1) for word in shlex.split(run["command"]) if "=" in word)
    shown = [
        f"{key}={value}" for key, value in given.items() if not _SHOWN_ELSEWHERE.fullmatch(key)
    ]
    return {
        "folder": run["folder"],
        "model": run["model"],
        "data": str(given.get(_TRAINING_FILE, run["dataset"])).strip("'"),
        "settings": " ".join(shown),
        "valid": run["scores"].get("valid"),
        "test": run["scores"].get("test"),
    }


def _facts(path: Path) -> Json:
    own = path.with_name(OWN_RECORD)
    try:
        info = json_files.read(path, "run", RunInfo)
        sets = json_files.read(own, "record", Record).sets if own.exists() else {}
    except InputError as error:
        return {"error": str(error)}
    scores = {one.split: one.accuracy for one in sets.values()}
    if info.curve and "holdout" not in info.config["training"]:
        scores.setdefault("valid", max(point.valid for point in info.curve))
    return {
        "model": info.model,
        "dataset": info.dataset,
        "seed": info.seed,
        "command": info.origin.command,
        "settings": info.config,
        "scores": scores,
    }
