"""Records: what each finished run leaves under `<results_dir>/<profile>/`.

`records/<run>.json` holds the run's origin, learning curve and per-question results.
`sets/<digest>.json` holds the lengths, passages and stretches of a scored file, by number.
Neither holds text.
"""

import base64
import zlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from reproduce.common import json_files
from reproduce.common.errors import InputError
from reproduce.datasets.stretches import stretches
from reproduce.datasets.token_store import Ints, Store
from reproduce.datasets.vocabulary import Floats
from reproduce.readers.info import Packed, Record, SetScores
from reproduce.readers.scoring import Scores
from reproduce.runs.stored import folder
from reproduce.runs.stored.prepared import Prepared

# Unless it is for an ensemble, a record keeps this many of each question's likeliest options.
_KEPT_CANDIDATES, _KEPT_OTHERWISE = 10, 2
_LARGE_SET = 10_000  # questions, from which ten candidates each would be most of a record


@dataclass(frozen=True)
class Evaluation:
    """One run on one set. Each array has a row for each question, or is empty if it is not kept."""

    scores: Floats  # 1 for a right answer, 0 for a wrong one, or a share of a tie
    answers: Ints  # the right option, or -1; a row of them if any question has several
    options: Ints  # the likeliest ones, padded with -1
    probabilities: Floats  # of those options


@dataclass(frozen=True)
class ScoredSet:
    passages: Ints
    document_tokens: Ints
    query_tokens: Ints
    stretches: Ints | None = None  # only where the passages are overlapping parts of one text


def pack_scores(scores: Scores, prepared: Prepared, every_option: bool) -> SetScores:
    has_candidates = prepared.open().rows["candidates"].any()
    is_small = prepared.questions < _LARGE_SET
    kept = _KEPT_CANDIDATES if has_candidates and is_small else _KEPT_OTHERWISE
    if every_option:
        kept = max(kept, prepared.most_options)
    options = np.full((prepared.questions, kept), -1)
    probabilities = np.zeros(options.shape)
    most_answers = max(len(outcome.right_options) for outcome in scores.outcomes)
    answers = np.full((prepared.questions, max(1, most_answers)), -1)
    for row, outcome in enumerate(scores.outcomes):
        best = np.argsort(-outcome.probabilities, kind="stable")[:kept]
        options[row, : len(best)] = best
        probabilities[row, : len(best)] = outcome.probabilities[best]
        answers[row, : len(outcome.right_options)] = outcome.right_options
    return SetScores(
        split=prepared.split,
        accuracy=round(scores.accuracy, 3),
        credit=pack(scores.by_question, "<f4"),
        answers=pack(answers if most_answers > 1 else answers[:, 0], "<i2"),
        options=pack(options, "<i2"),
        probabilities=pack(probabilities, "<f2"),
        source=prepared.source,
        cut=scores.cut or None,
    )


def holds(sets: Mapping[str, SetScores], prepared: Prepared, every_option: bool) -> bool:
    if prepared.digest not in sets:
        return False
    options, is_trimmed = sets[prepared.digest].options, sets[prepared.digest].voters
    has_every_option = options and not is_trimmed and options.shape[1] >= prepared.most_options
    return bool(has_every_option or not every_option)


class Records:
    """The records of one profile."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.records_folder = folder / "records"
        self.folders = self.records_folder, folder / "sets"

    def path(self, run: str) -> Path:
        return self.records_folder / f"{run}.json"

    def find(self, run: str) -> Record | None:
        path = self.path(run)
        if not path.exists():
            return None
        status = path.stat()
        return _read(path.absolute(), status.st_ino, status.st_size, status.st_ctime_ns)

    def read(self, run: str) -> Record:
        record = self.find(run)
        if not record:
            raise InputError(f"The record {self.path(run)} is missing.")
        return record

    def lacks(self, run: str, sets: Iterable[Prepared], every_option: bool = False) -> bool:
        """Whether the run has yet to be scored on any of these."""
        record = self.find(run)
        return not record or not all(holds(record.sets, one, every_option) for one in sets)

    def can_vote(self, runs: Collection[str], digest: str) -> bool:
        """Whether their records were trimmed for an ensemble that takes in all of them."""
        stored = [record.sets.get(digest) if record else None for record in map(self.find, runs)]
        return all(one and set(runs) <= set(one.voters or ()) for one in stored)

    def write(self, run: str, record: Record) -> None:
        json_files.write(self.path(run), "record", record)

    def evaluation(self, run: str, digest: str) -> Evaluation:
        sets = self.read(run).sets
        try:
            stored = sets[digest]
            arrays = stored.credit, stored.answers, stored.options, stored.probabilities
            found = Evaluation(*(unpack(one) if one else np.zeros(0) for one in arrays))
            if abs(100 * found.scores.mean() - stored.accuracy) > 0.001:
                raise ValueError("its accuracy is not the mean of its questions' scores")
        except (KeyError, ValueError, TypeError, zlib.error) as error:
            problem = f"{self.path(run)} has no sound scores for {digest}: {error}"
            raise InputError(problem) from None
        return found

    def write_set(self, store: Store) -> ScoredSet:
        """A file of version 1 has no stretches, and gains them here."""
        path = self._set_path(store.digest)
        stored = self.scored_set(store.digest) if path.exists() else None
        if stored and stored.stretches is not None:
            return stored
        lengths = store.rows["document"], store.rows["query"]
        scored = ScoredSet(store.passages, *lengths, stretches(store))
        if not stored or scored.stretches is not None:
            arrays = {name: values for name, values in vars(scored).items() if values is not None}
            json_files.write(path, "set", {name: pack(one, "<i4") for name, one in arrays.items()})
        return scored

    def scored_set(self, digest: str) -> ScoredSet:
        path = self._set_path(digest)
        try:
            packed = json_files.read(path, "set", dict[str, Packed])
            return ScoredSet(**{name: unpack(values) for name, values in packed.items()})
        except (FileNotFoundError, TypeError, zlib.error) as error:
            raise InputError(f"{path} is missing or damaged ({error}).") from None

    def _set_path(self, digest: str) -> Path:
        return self.folder / "sets" / f"{digest}.json"


@lru_cache(maxsize=256)
def _read(path: Path, *version: int) -> Record:
    record = folder.read(path, "record", Record, path.stem)
    if not folder.holds_its_name(record, path.stem):
        raise InputError(f"The settings in {path} are not those of run {path.stem}.")
    return record


def pack(values: Ints, dtype: str) -> Packed:
    data = zlib.compress(values.astype(dtype).tobytes(), 9)
    return Packed(dtype, list(values.shape), base64.b64encode(data).decode())


def unpack(packed: Packed) -> Ints:
    data = zlib.decompress(base64.b64decode(packed.zlib))
    return np.frombuffer(data, packed.dtype).reshape(packed.shape)
