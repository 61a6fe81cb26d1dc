"""Reproductions of the CAS Reader and McR², two cloze reading-comprehension papers.

What is public is what docs/python.md lists, and `__all__` here and in `reproduce.models`.
"""

import os
import time
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reproduce.common.errors import InputError
    from reproduce.datasets.features import BatchQuestions, feature
    from reproduce.datasets.formats import read_questions
    from reproduce.datasets.question import Question
    from reproduce.datasets.vocabulary import Vocabulary
    from reproduce.readers.interface import TextReader
    from reproduce.runs.stored.cleaning import clean, disk_use
    from reproduce.runs.stored.listing import list_runs
    from reproduce.runs.stored.run import Prediction, Run, load_run
    from reproduce.runs.train import train
    from reproduce.tables.comparison import compare, evaluate
    from reproduce.tables.result import Cell
    from reproduce.tables.run import run_table
    from reproduce.training.keras_fit import batches
    from reproduce.training.model import build_model

__all__ = [
    "BatchQuestions",
    "Cell",
    "InputError",
    "Prediction",
    "Question",
    "Run",
    "TextReader",
    "Vocabulary",
    "batches",
    "build_model",
    "clean",
    "compare",
    "disk_use",
    "evaluate",
    "feature",
    "list_runs",
    "load_run",
    "read_questions",
    "run_table",
    "train",
]

# TensorFlow would take all of a GPU's memory as it starts, and leave none for other processes.
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")

IMPORTED_AT = time.time()  # a file that is edited later may not be the code that runs

# Imported on first use, so that `--help` starts at once.
_HOMES = {
    "common.errors": ("InputError",),
    "datasets.features": ("BatchQuestions", "feature"),
    "datasets.formats": ("read_questions",),
    "datasets.question": ("Question",),
    "datasets.vocabulary": ("Vocabulary",),
    "readers.interface": ("TextReader",),
    "runs.stored.run": ("Prediction", "Run", "load_run"),
    "runs.stored.cleaning": ("clean", "disk_use"),
    "runs.stored.listing": ("list_runs",),
    "runs.train": ("train",),
    "tables.comparison": ("compare", "evaluate"),
    "tables.result": ("Cell",),
    "tables.run": ("run_table",),
    "training.keras_fit": ("batches",),
    "training.model": ("build_model",),
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"reproduce.{home}"), name)
    raise AttributeError(f"module 'reproduce' has no attribute '{name}'")
