"""The commands that users wait for: one answer, and each command on a small and a large input."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import chdir
from itertools import islice
from pathlib import Path
from statistics import median
from unittest.mock import patch

from benchmarks.timing import timed, timed_python
from reproduce import load_run
from reproduce.common.json_files import Json
from reproduce.config.composer import Composer
from reproduce.datasets.formats import jsonl
from reproduce.runs.planning.data import Data

_ROOT = Path(__file__).parents[1]
_PASSAGE = (
    'Alice met Tom by the river. Mary was at home. "I have lost my boat," said Tom, and he began '
    'to cry. "Under the bridge," said ___, and he wiped his eyes.'
)
_NAMES = ["Alice", "Tom", "Mary"]
_ROUNDS = 3
# A usual test set has 2,500 questions, and a usual collection of results is our own.
_SIZES = (100, 25_000)
_TRAIN = """
import sys
from reproduce import train
train(sys.argv[1], valid=sys.argv[2], settings={"training.epochs": 1})
"""


def one_answer(folder: Path) -> Iterator[Json]:
    """Each time is also given as a multiple of the time that importing TensorFlow takes."""
    passage = folder / "passage.txt"
    passage.write_text(_PASSAGE, "utf-8")
    command = ["predict", "mcr2-cbt-ne", passage]
    named = [*command, "--candidates", ",".join(_NAMES)]
    with patch.dict(os.environ, REPRODUCE_DATA=str(folder)):  # nothing is remembered yet
        seconds = {"predict, the first time ever": [timed("predict", *named)["seconds"]]}
        for _ in range(_ROUNDS):
            for found in (
                timed_python("import tensorflow, keras", "-c", "import tensorflow, keras"),
                timed("predict", *named),
                timed("predict, without candidates", *command),
            ):
                seconds.setdefault(found["work"], []).append(found["seconds"])
        _, second, *further = _answers_in_one_process()
    seconds |= {"the second run.predict": [second], "each further run.predict": further}
    unit = median(seconds["import tensorflow, keras"])
    for work, each in seconds.items():
        typical = median(each)
        yield {"work": work, "seconds": round(typical, 3), "imports": round(typical / unit, 3)}


def _answers_in_one_process() -> Iterator[float]:
    run = load_run("mcr2-cbt-ne")
    for number in range(20):
        started = time.perf_counter()
        run.predict([f"It was day{number}. {_PASSAGE}"], _NAMES)  # each has a word that is new
        yield time.perf_counter() - started


def small_and_large(folder: Path) -> Iterator[Json]:
    """On the demo's questions, with the shipped Chinese readers."""
    settings, data = Composer().settings(["profile=demo"]), Data()
    train, valid = (data.split(settings, name).open() for name in ("train", "valid"))
    with chdir(folder):
        Path("valid.jsonl").write_text("".join(map(jsonl.render, valid.questions())), "utf-8")
        for size in _SIZES:
            file = Path(f"{size}.jsonl")
            file.write_text("".join(map(jsonl.render, islice(train.questions(), size))), "utf-8")
            on = f"{size:,} questions"
            yield timed(f"evaluate, {on}", "evaluate", "cas-pd", file)
            yield timed(f"compare, {on}", "compare", "cas-pd", "cas-stories", file)
            yield timed(f"explain, {on}", "explain", "cas-pd", file)
            yield timed_python(f"train from Python, {on}", "-c", _TRAIN, file, "valid.jsonl")
        yield from _on_results("the demo's results", _ROOT / "results/expected/demo", copies=1)
        yield from _on_results("ten times our results", _ROOT / "results/rebuilt", copies=10)


def _on_results(label: str, profile: Path, copies: int) -> Iterator[Json]:
    results, against = Path(f"results{copies}"), Path(f"against{copies}")
    for number in range(copies):
        for root in (results, against):
            shutil.copytree(profile, root / f"copy{number}")
    yield timed(f"report, {label}", "report", f"results_dir={results}")
    yield timed(f"check, {label}", "check", f"results_dir={results}", "--against", against)
