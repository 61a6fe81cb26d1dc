"""How `list` shows runs: the unfinished ones, and the others ranked within each validation set."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tabulate import tabulate

from reproduce.common.json_files import Json
from reproduce.runs.stored.listing import FINISHED

_TRAINING_FILE = "dataset.splits.train.path"
# These overrides have a column of their own, or say nothing about the run.
_SHOWN_ELSEWHERE = re.compile(r"\+*(model|dataset|test|dataset\.splits\.\w+\.(?!build).*)")


def sections(runs: Sequence[Json]) -> Iterator[str]:
    if unfinished := [run for run in runs if run["state"] != FINISHED or "resume" in run]:
        yield "\n".join(["Unfinished runs, newest first:", *map(_unfinished, unfinished)])
    by_set: dict[str | None, list[tuple[Json, Json]]] = defaultdict(list)
    for run in runs:
        valid = [one for one in run.get("sets", ()) if one["split"] == "valid"]
        for one in valid or ([{}] if run["state"] == FINISHED else []):
            by_set[one.get("set")].append((run, one))
    for scored in by_set.values():
        scored.sort(key=lambda pair: -pair[1].get("accuracy", 0))
        rows = [_in_a_line(run, one.get("accuracy")) for run, one in scored]
        yield f"{_heading(scored[0][1])}\n{tabulate(rows, 'keys', disable_numparse=True)}"


def _heading(valid: Json) -> str:
    if not valid:
        return "Runs with no score on a validation set:"
    size = f"{valid['questions']:,} questions, " if valid["questions"] else ""
    return f"Runs ranked on {valid['source']} ({size}set {valid['set'][:8]}):"


def _unfinished(run: Json) -> str:
    facts = [run["state"] if run["state"] != FINISHED else "finished, and its repeat is not"]
    if run["model"]:
        facts.append(f"{run['model']} on {run['dataset']}")
    if progress := run.get("progress"):
        facts.append("step {step:,} of {steps:,}".format(**progress))
    lines = [f"{' '.join([run['folder'], *run['names']])}: {', '.join(facts)}"]
    if "error" in run:
        lines.append(f"  {run['error']}")
    if run.get("resume") and run["state"] != "running":
        lines.append(f"  To resume: {run['resume']}")
    return "\n".join(lines)


def _in_a_line(run: Json, valid: float | None) -> Json:
    given = dict(override.partition("=")[::2] for override in run["overrides"])
    shown = [
        f"{key}={value}" for key, value in given.items() if not _SHOWN_ELSEWHERE.fullmatch(key)
    ]
    accuracies = {"valid": valid, "test": run["scores"].get("test")}
    return {
        "folder": run["folder"],
        "name": " ".join(run["names"]),
        "model": run["model"],
        "data": str(given.get(_TRAINING_FILE, run["dataset"])).strip("'"),
        "settings": " ".join(shown),
        **{split: "" if one is None else f"{one:.2f}" for split, one in accuracies.items()},
    }
