"""A pretrained language model as a reader, with no training. `model.options.name` names it."""

import hashlib
import json
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from reproduce.common import digests
from reproduce.common.errors import InputError, MissingData, missing_extra
from reproduce.datasets.question import Question
from reproduce.readers.info import HUB
from reproduce.readers.interface import TextReader

if TYPE_CHECKING:
    from reproduce.readers.language_models.loading import Score

_ANSWERED = "answered.jsonl"  # in the run's folder: a hash of each question, to its scores


class PretrainedReader(TextReader):
    shares_ties = True  # an uncased model cannot tell "Rose" from "rose"

    def score(self, question: Question, options: Sequence[str]) -> Sequence[float]:
        if not self.cache:  # it is answering a user's file, and no run is being scored
            return self._score(question, options)
        asked = json.dumps([question.document, question.query, question.candidates, options])
        key = hashlib.sha256(asked.encode()).hexdigest()[:24]
        if key not in self._answered:
            self._answered[key] = self._score(question, options)
            with (self.folder / _ANSWERED).open("a") as file:
                file.write("\n" + json.dumps({key: self._answered[key]}))
        return self._answered[key]

    @cached_property
    def _answered(self) -> dict[str, Sequence[float]]:
        """Scoring takes hours, so it resumes. A kill may have cut a line short."""
        path, found = self.folder / _ANSWERED, {}
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(ValueError):
                found.update(json.loads(line))
        return found

    @cached_property
    def _score(self) -> "Score":
        _require_extra()
        from reproduce.readers.language_models.loading import load

        name, digest = self.pretrained_at or self.options["name"], self.info.data.get("weights")
        if digest and digests.folder_digest(Path(name)) != digest:
            raise InputError(f"{name} does not hold this run's model. Name it with --vectors.")
        # A run that is being scored has settings, and they have already chosen.
        offline = not self.cache and os.environ.get("REPRODUCE_OFFLINE", "").lower() in (
            "1",
            "true",
        )
        return load(downloaded(name) if offline else name.removeprefix(HUB))


def downloaded(name: str) -> str:
    """The folder of a model that was downloaded before."""
    if not name.startswith(HUB):
        return name
    _require_extra()
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(name.removeprefix(HUB), "config.json")
    except ValueError as error:
        raise InputError(f"{name} is no model's name: {error}") from None
    if not isinstance(found, str):
        raise MissingData(f"Downloads are off, and {name} is not in Hugging Face's cache.")
    return str(Path(found).parent)


def _require_extra() -> None:
    if not (find_spec("transformers") and find_spec("torch")):
        raise missing_extra("A pretrained language model", "pretrained")
