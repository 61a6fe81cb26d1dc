"""All that an unfinished run needs to go on exactly as if it had never stopped."""

import json
from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.common.writing import replacing
from reproduce.datasets.vocabulary import Floats
from reproduce.readers.info import PROGRESS, Point

VERSION = 1
_AND = " + "
_LATEST, _PREVIOUS = "checkpoint.npz", "checkpoint.previous.npz"


@dataclass
class Machine:
    """What a run has trained on. One that was resumed elsewhere has several of a kind."""

    backend: str = ""
    device: str = ""
    precision: str = ""

    def then(self, later: "Machine") -> "Machine":
        joined = []
        for earlier, now in zip(astuple(self), astuple(later), strict=True):
            names = dict.fromkeys([*earlier.split(_AND), now])
            joined.append(_AND.join(name for name in names if name))
        return Machine(*joined)


@dataclass
class State:
    """How far training has come."""

    step: int = 0
    best_step: int = 0
    best_accuracy: float = -1.0
    losses: list[float] = field(default_factory=list)  # since the last validation
    curve: list[Point] = field(default_factory=list)
    seconds: float = 0.0
    waiting_seconds: float = 0.0  # for the next batch
    positions: int = 0  # in document batches, padding included
    tokens: int = 0
    machine: Machine = field(default_factory=Machine)


def save(folder: Path, state: State, variables: Sequence[Any], best: Sequence[Floats]) -> None:
    arrays: Json = {f"variable{i}": variable.numpy() for i, variable in enumerate(variables)}
    arrays |= {f"best{i}": weight for i, weight in enumerate(best)}
    about = {"version": VERSION, "best": len(best), "state": asdict(state)}
    with replacing(folder / _LATEST) as scratch:
        np.savez(scratch, about=json.dumps(about), **arrays)
        if (folder / _LATEST).exists():
            (folder / _LATEST).replace(folder / _PREVIOUS)


def restore(folder: Path, variables: Sequence[Any]) -> tuple[State, list[Floats]]:
    """Load the latest checkpoint into `variables`. Returns the state and the best weights."""
    found = [folder / name for name in (_LATEST, _PREVIOUS) if (folder / name).exists()]
    if not found:
        return State(), []
    try:
        with found[0].open("rb") as file, np.load(file) as arrays:
            about = json.loads(str(arrays["about"]))
            if about["version"] > VERSION:
                raise ValueError("a later release wrote it")
            for index, variable in enumerate(variables):
                variable.assign(arrays[f"variable{index}"])
            best = [arrays[f"best{i}"] for i in range(about["best"])]
            return msgspec.convert(about["state"], State), best
    except Exception as error:  # zip, NumPy, JSON and Keras each have their own errors
        then = "resume from the one before it" if found[1:] else "start again"
        raise InputError(
            f"The checkpoint {found[0]} is damaged ({error}). Delete it to {then}."
        ) from error


def discard(folder: Path) -> None:
    for name in (_LATEST, _PREVIOUS, PROGRESS):
        (folder / name).unlink(missing_ok=True)
