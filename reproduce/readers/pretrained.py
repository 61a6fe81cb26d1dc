"""The run of a pretrained language model, which `model.options.name` names."""

import hashlib
import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from reproduce.common import digests
from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.question import Question
from reproduce.datasets.token_store import Ints
from reproduce.readers.interface import Outputs, SavedReader, without_its_answer
from reproduce.readers.language_model import LanguageModel, as_outputs

_ANSWERED = "answered.jsonl"  # in the run's folder: a hash of each question, to its scores


class PretrainedReader(SavedReader):
    points = LanguageModel.points
    shares_ties = LanguageModel.shares_ties

    def outputs(self, questions: QuestionSet, chosen: Ints, names: Collection[str]) -> Outputs:
        for index in chosen.tolist():
            question, options = without_its_answer(questions, index)
            yield index, as_outputs(len(options), *self._scored(question, options))

    def _scored(self, question: Question, options: Sequence[str]) -> Sequence[Any]:
        if not self.saved.cache:  # it is answering a user's file, and no run is being scored
            return self._model.score(question, options)
        asked = [question.document, question.query, question.candidates, question.written, options]
        key = hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:24]
        if key not in self._answered:
            self._answered[key] = self._model.score(question, options)
            with (self.folder / _ANSWERED).open("a") as file:
                file.write("\n" + json.dumps({key: self._answered[key]}))
        return self._answered[key]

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
