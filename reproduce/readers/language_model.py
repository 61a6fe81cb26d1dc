"""A pretrained language model as a reader, with no training and no run."""

from collections.abc import Collection
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from reproduce.common.errors import MissingData, missing_extra
from reproduce.datasets.features import Batch
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.token_store import Ints
from reproduce.readers.hub import cached_folder, is_offline
from reproduce.readers.info import HUB
from reproduce.readers.interface import Outputs, Reader, without_its_answer

if TYPE_CHECKING:
    from reproduce.readers.language_models.loading import Score


class LanguageModel(Reader):
    points = False
    shares_ties = True  # an uncased model cannot tell "Rose" from "rose"

    def __init__(self, name: str, precision: str | None, offline: bool | None = None) -> None:
        """`name` is `hf://NAME` or a folder. By default REPRODUCE_OFFLINE says if it is offline."""
        super().__init__(Path(name).name)
        self._name, self._precision = name, precision
        self._offline = is_offline() if offline is None else offline

    def outputs(self, questions: QuestionSet, chosen: Ints, names: Collection[str]) -> Outputs:
        for index in chosen.tolist():
            question, options = without_its_answer(questions, index)
            yield index, as_outputs(len(options), *self.score(question, options))

    @cached_property
    def score(self) -> "Score":
        _require_extra()
        from reproduce.readers.language_models.loading import load

        location = downloaded(self._name) if self._offline else self._name.removeprefix(HUB)
        return load(location, self._precision)


def as_outputs(
    options: int,
    scores: list[float],
    was_cut: bool,
    own_answers: dict[str, float] | None,
    folds_case: bool,
) -> Batch:
    """The arguments after the first are the fields of `Scored`."""
    if not own_answers:
        return {"scores": np.array(scores), "was_cut": np.array(was_cut)}
    return {
        "scores": np.full(options, -np.inf),
        "was_cut": np.array(was_cut),
        "own_answers": np.array(list(own_answers)),
        "own_probabilities": np.array(list(own_answers.values())),
        "folds_case": np.array(folds_case),
    }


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
