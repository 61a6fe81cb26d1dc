"""The run of a pretrained language model, which `model.options.name` names."""

import hashlib
import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import numpy as np

from reproduce.common import digests
from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.question import Question
from reproduce.datasets.token_store import Ints
from reproduce.readers.interface import Outputs, SavedReader, without_its_answer
from reproduce.readers.language_model import LanguageModel

_ANSWERED = "answered.jsonl"  # in the run's folder: a hash of each question, to its scores


class PretrainedReader(SavedReader):
    points = LanguageModel.points
    shares_ties = LanguageModel.shares_ties

    def outputs(self, questions: QuestionSet, chosen: Ints, names: Collection[str]) -> Outputs:
        for index in chosen.tolist():
            scores, was_cut = self._scored(*without_its_answer(questions, index))
            yield index, {"scores": np.array(scores), "was_cut": np.array(was_cut)}

    def _scored(self, question: Question, options: Sequence[str]) -> tuple[list[float], bool]:
        if not self.saved.cache:  # it is answering a user's file, and no run is being scored
            return self._model.score(question, options)
        asked = json.dumps([question.document, question.query, question.candidates, options])
        key = hashlib.sha256(asked.encode()).hexdigest()[:24]
        if key not in self._answered:
            scores, was_cut = self._model.score(question, options)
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
    def _model(self) -> LanguageModel:
        saved = self.saved
        name = saved.pretrained_at or self.config["model"]["options"]["name"]
        digest = self.info.data.get("weights")
        if digest and digests.folder_digest(Path(name)) != digest:
            raise InputError(f"{name} does not hold this run's model. Name it with --vectors.")
        as_it_ran = "auto" if self.info.precision == "bfloat16" else None
        # A run that is being scored has settings, and they have found the model already.
        offline = False if saved.cache else None
        return LanguageModel(name, saved.precision or as_it_ran, offline)
