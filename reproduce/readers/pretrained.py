"""A pretrained language model as a reader, with no training. `model.options.name` names it."""

import hashlib
import json
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from reproduce.common import digests
from reproduce.common.errors import InputError, MissingData, missing_extra
from reproduce.common.json_files import Json
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.question import Question
from reproduce.datasets.token_store import Ints
from reproduce.readers.hub import cached_folder
from reproduce.readers.info import HUB
from reproduce.readers.interface import Outputs, Reader, without_its_answer

if TYPE_CHECKING:
    from reproduce.readers.language_models.loading import Score

_ANSWERED = "answered.jsonl"  # in the run's folder: a hash of each question, to its scores


class PretrainedReader(Reader):
    points = False
    shares_ties = True  # an uncased model cannot tell "Rose" from "rose"

    def outputs(self, questions: QuestionSet, chosen: Ints, names: Collection[str]) -> Outputs:
        for index in chosen.tolist():
            scores, was_cut = self._scored(*without_its_answer(questions, index))
            yield index, {"scores": np.array(scores), "was_cut": np.array(was_cut)}

    def _scored(self, question: Question, options: Sequence[str]) -> tuple[list[float], bool]:
        if not self.cache:  # it is answering a user's file, and no run is being scored
            return self._score(question, options)
        asked = json.dumps([question.document, question.query, question.candidates, options])
        key = hashlib.sha256(asked.encode()).hexdigest()[:24]
        if key not in self._answered:
            scores, was_cut = self._score(question, options)
            line = {key: scores, f"{key} was cut": was_cut}
            self._answered.update(line)
            with (self.folder / _ANSWERED).open("a") as file:
                file.write("\n" + json.dumps(line))
        return self._answered[key], self._answered.get(f"{key} was cut", False)

    @cached_property
    def _answered(self) -> Json:
        """Scoring takes hours, so it resumes. A kill may have cut a line short."""
        path, found = self.folder / _ANSWERED, {}
        lines = path.read_bytes().splitlines() if path.exists() else []
        for line in lines:
            with suppress(ValueError):
                found.update(json.loads(line))
        return found

    @cached_property
    def _score(self) -> "Score":
        _require_extra()
        from reproduce.readers.language_models.loading import load

        name = self.pretrained_at or self.config["model"]["options"]["name"]
        digest = self.info.data.get("weights")
        if digest and digests.folder_digest(Path(name)) != digest:
            raise InputError(f"{name} does not hold this run's model. Name it with --vectors.")
        has_settings = bool(self.cache)  # as a run that is being scored has, and they have chosen
        is_offline = os.environ.get("REPRODUCE_OFFLINE", "").lower() in ("1", "true")
        location = downloaded(name) if is_offline and not has_settings else name.removeprefix(HUB)
        as_it_ran = "auto" if self.info.precision == "bfloat16" else None
        return load(location, self.precision or as_it_ran)


def downloaded(name: str) -> str:
    """The folder of a model that was downloaded before."""
    if not name.startswith(HUB):
        return name
    _require_extra()
    return cached_folder(name)


def lacking_extra() -> list[MissingData]:
    if find_spec("transformers") and find_spec("torch"):
        return []
    return [missing_extra("A pretrained language model", "pretrained")]


def _require_extra() -> None:
    if lacking := lacking_extra():
        raise lacking[0]
