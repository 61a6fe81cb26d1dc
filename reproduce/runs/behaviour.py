"""Whether today's code behaves as did the code that made a stored run.

While the source is unchanged, it does. Once the source differs, a probe decides: the reader's
scores and gradients on a few questions. So a comment, a rename or a move makes no new run, and an
edit that changes behaviour does.
"""

import json
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np

from reproduce.common import backend
from reproduce.common.digests import source_digest
from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.common.writing import write_text
from reproduce.config.composer import Composer
from reproduce.config.parts import function_name
from reproduce.config.schema import Settings
from reproduce.datasets import token_store
from reproduce.readers.info import Figures, Fingerprint
from reproduce.runs import own_code, probe_questions
from reproduce.runs.identity import hashed
from reproduce.runs.prepared import Prepared
from reproduce.training.trainer import trainer_for

# The fingerprints of the last code whose runs held none. Never write this file again.
EARLIER = Path(__file__).with_name("format2_fingerprints.json")
_CPU_TOLERANCE, _GPU_TOLERANCE = 0.002, 0.03  # a GPU's products keep ten bits
_DRAWN_TOLERANCE = 0.2  # for the scale of random weights
_measured: dict[str, Fingerprint] = {}


def our_source() -> str:
    return source_digest("models", "datasets", "readers", "training")


class Behaviour:
    """That of today's code, for one run's settings and training questions."""

    def __init__(self, settings: Settings, train: Prepared | None, ours: str) -> None:
        self._settings, self._train, self._ours = settings, train, ours
        has_probe = trainer_for(settings).has_probe
        self.source = (ours if has_probe else "") + own_code.syntax_digest(settings)

    def with_settings(self, settings: Settings) -> "Behaviour":
        return Behaviour(settings, self._train, self._ours)

    @cached_property
    def fingerprint(self) -> Fingerprint:
        return _fingerprint(self._settings, self._train, self.source)

    def has_source_of(self, stored: Fingerprint) -> bool:
        return stored.source == self.source

    def acts_like(self, stored: Fingerprint) -> bool:
        """Without a probe there is no way to tell, so it is taken not to."""
        if not stored.figures:
            return False
        try:
            return agree(self.fingerprint, stored)
        except InputError:
            raise
        except Exception:  # the code is broken, and the new run will report how
            return False

    def acts_like_earlier_release(self) -> bool:
        """For a run with no fingerprint: whether the readers most like it act as they did then."""
        if not trainer_for(self._settings).has_probe:
            return True
        for entry in _most_alike(self._settings):
            today = smoke_fingerprint(entry["overrides"], self._settings.data_dir, self._ours)
            if not agree(today, Fingerprint("", entry["figures"], _CPU_TOLERANCE)):
                return False
        return True


def agree(first: Fingerprint, second: Fingerprint) -> bool:
    for kind in first.figures.keys() & second.figures.keys():
        ours, theirs = np.array(first.figures[kind]), np.array(second.figures[kind])
        if ours.shape != theirs.shape:
            return False
        tolerance = max(first.tolerance, second.tolerance)
        if kind == "initial scales":
            tolerance = _DRAWN_TOLERANCE
        near_zero = 0.01 * tolerance * np.abs(theirs).max(initial=0)
        if not np.allclose(ours, theirs, rtol=tolerance, atol=near_zero, equal_nan=True):
            return False
    return True


def smoke_fingerprint(overrides: list[str], data_dir: str, source: str) -> Fingerprint:
    """Of one of our readers, at a tiny size and on fixed questions."""
    settings = Composer().settings(["profile=smoke", "dataset=cbt_ne", *overrides])
    settings = replace(settings, data_dir=data_dir)
    with_candidates = settings.dataset.name != "pd"
    questions = partial(probe_questions.questions, with_candidates)
    folder = token_store.prepare(settings.cache_dir, ["probe", with_candidates, source], questions)
    return _fingerprint(settings, Prepared.at(folder), source)


def reader_of(settings: Settings) -> list[str]:
    """The names of its encoder and head, or of its way of counting."""
    model = settings.model
    if model.baseline:
        return [model.baseline]
    return [function_name(part["_target_"]) for part in (model.encoder, model.head)]


def _most_alike(settings: Settings) -> list[Json]:
    reader, entries = reader_of(settings), _earlier()
    same = [entry for entry in entries if entry["reader"] == reader]
    named = [entry for entry in same if f"model={settings.model.name}" in entry["overrides"]]
    in_part = [entry for entry in entries if set(entry["reader"]) & set(reader)]
    return named or same or in_part[:1] or entries[:1]


@cache
def _earlier() -> list[Json]:
    return list(json.loads(EARLIER.read_bytes()))


def _fingerprint(settings: Settings, train: Prepared | None, source: str) -> Fingerprint:
    """A probe needs Keras, which takes seconds to start. So its outcome is kept with the data."""
    trainer = trainer_for(settings)
    if not trainer.has_probe:
        return Fingerprint(source, {}, 0.0)
    key = hashed(source, trainer.identifying_settings(), train and train.digest)
    path = settings.cache_dir / "fingerprints" / f"{key}.json"
    if key not in _measured and path.exists():
        _measured[key] = Fingerprint(**json.loads(path.read_bytes()))
    if key not in _measured:
        figures = _rounded(trainer.probe(train.open() if train else None))
        on_gpu = trainer.learns and backend.device().startswith("GPU")
        _measured[key] = Fingerprint(source, figures, _GPU_TOLERANCE if on_gpu else _CPU_TOLERANCE)
    if not path.exists():
        write_text(path, json.dumps(vars(_measured[key])))
    return _measured[key]


def _rounded(figures: Figures) -> Figures:
    return {kind: [float(f"{value:.6g}") for value in values] for kind, values in figures.items()}
