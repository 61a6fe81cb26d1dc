"""A finished run's folder, and predictions from it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.common import digests, json_files
from reproduce.common.errors import InputError
from reproduce.common.json_files import Json
from reproduce.common.progress import Progress, say
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.question import MOST_CHARACTERS, Question
from reproduce.datasets.text.tokeniser import Tokeniser
from reproduce.datasets.token_store import Store, in_memory
from reproduce.readers.info import ABOUT, HUB, Limits, Origin, RunInfo
from reproduce.readers.interface import Reader, reader_class
from reproduce.readers.limits import check_answers, check_blanks, check_language, check_limits
from reproduce.readers.scoring import Scorer, Scores
from reproduce.runs.migration import upgraded

SHIPPED = Path(__file__).parents[1] / "trained"


@dataclass(frozen=True)
class Prediction:
    """The chosen answer, and each option's probability from the likeliest down.

    `answer` is None for a question with no blank or nothing to choose from. `id` is the
    question's, and `correct` is None if the question has no answer.
    """

    answer: str | None
    scores: Mapping[str, float]
    id: Any = field(default=None, compare=False)
    correct: bool | None = field(default=None, compare=False)


class Run:
    """A finished run. `train` and `load_run` make one."""

    def __init__(
        self,
        folder: Path,
        pretrained: str | None = None,
        cache: Path | None = None,
        own: bool = False,
    ):
        """An `own` run was made from settings that the user has just given."""
        self.folder = located(folder)
        self.info = _without_a_run(self.folder) or read_info(self.folder)
        self._pretrained, self._cache, self._own = pretrained, cache, own

    @cached_property
    def reader(self) -> Reader:
        for name, digest in (self.info.files or {}).items():
            path = self.folder / Path(name).name
            if not path.is_file() or digests.digest(path) != digest:
                raise InputError(f"{path} is missing, damaged, or another run's.")
        info = replace(self.info, config=upgraded(self.info.config))
        kind = reader_class(str(info.config["model"]["kind"]))
        return kind(self.folder, info, self._pretrained, self._cache)

    @property
    def model(self) -> Any:
        """The `keras.Model`, with the weights that did best on validation."""
        return self.reader.model

    @property
    def tokeniser(self) -> Tokeniser:
        return Tokeniser(self.info.tokeniser, trusted=self._own)

    def predict(self, questions: Iterable[Question]) -> list[Prediction]:
        """One prediction for each question, in order. No answer reaches the reader."""
        return self.predictions(in_memory(map(self.tokeniser.question, questions)), "the input")

    def accuracy(self, questions: Iterable[Question]) -> float:
        """The percentage answered rightly. Unanswerable questions count as wrong."""
        return self.scores(in_memory(map(self.tokeniser.question, questions)), "the input").accuracy

    def predictions(self, store: Store, where: str) -> list[Prediction]:
        scorer = self.scorer(store, where)
        with Progress("Predicting", len(store)) as meter:
            scores = scorer.score(tick=meter.advance)
        questions, predictions = scorer.questions, []
        for index, values in enumerate(scores.probabilities):
            words, order = questions.spellings(index), np.argsort(-values, kind="stable")
            ranked = {words[at]: float(values[at]) for at in order}
            answer = next(iter(ranked)) if scorer.can_answer(index) and values.any() else None
            right = answer is not None and bool(order[0] == scores.answers[index])
            correct = right if store.rows["answer"][index] >= 0 else None
            predictions.append(Prediction(answer, ranked, store.ids[index], correct))
        return predictions

    def scores(self, store: Store, where: str) -> Scores:
        if not len(store):
            raise InputError(f"There is no question in {where}.")
        check_blanks(store, where)
        if (unanswered := np.flatnonzero(store.rows["answer"] < 0)).size:
            raise InputError(f"Question {unanswered[0] + 1} of {where} has no answer. Use predict.")
        check_answers(store, where)
        with Progress("Scoring", len(store)) as meter:
            scores = self.scorer(store, where).score(tick=meter.advance)
        if (lost := np.flatnonzero((scores.answers < 0) & (scores.by_question == 0))).size:
            say(
                f"{len(lost):,} of {len(store):,} questions count as wrong, such as question "
                f"{lost[0] + 1}: they have no blank, or their answer is not in their document."
            )
        return scores

    def scorer(self, store: Store, where: str, names: Collection[str] = ("scores",)) -> Scorer:
        check_limits(store, self.info.reader, where)
        reader = self.reader
        check_language(store, reader.language, where)
        questions = QuestionSet(store, self.info.config["dataset"]["lowercase"])
        ask = partial(reader.outputs, questions, names=names)
        return Scorer(questions, ask, reader.shares_ties, reader.points)


def located(folder: Path) -> Path:
    """A shipped reader's name stands for its folder, unless the user has something of that name."""
    shipped = len(folder.parts) == 1 and (SHIPPED / folder / ABOUT).is_file()
    return SHIPPED / folder if shipped and not folder.exists() else folder


def read_info(folder: Path) -> RunInfo:
    if not (folder / ABOUT).is_file():
        unfinished = any(folder.glob("checkpoint*"))
        cause = "is unfinished: repeat its command to resume it" if unfinished else "is no run"
        raise InputError(f"{folder} {cause} (it has no {ABOUT}).")
    return json_files.read(folder / ABOUT, "run", RunInfo)


def name_of_run(path: Path) -> str:
    """A `Path` drops a slash of `hf://`."""
    on_hub = path.parts[:1] == (HUB.rstrip("/"),)
    return HUB + "/".join(path.parts[1:]) if on_hub else str(path)


def _without_a_run(path: Path) -> RunInfo | None:
    """For a language model's name or folder, or a file of predictions."""
    name = name_of_run(path)
    if name.startswith(HUB) or ((path / "config.json").is_file() and not (path / ABOUT).exists()):
        model: Json = {"kind": "pretrained", "options": {"name": name}}
    elif not path.is_file():
        return None
    elif path.name == ABOUT or path.suffix == ".keras":
        raise InputError(f"{path} is one file of a run. Name its folder, {path.parent}.")
    else:
        model = {"kind": "imported"}
    return RunInfo(
        method=0,
        config={"model": model, "dataset": {"lowercase": False}},
        data={},
        seed=None,
        model=path.name,
        dataset="",
        origin=Origin("", None, {}, ""),
        reader=Limits(path.name, False, MOST_CHARACTERS, None),
        language="",
        tokeniser=None,
        vectors=None,
    )


def load_run(folder: str | PathLike[str], vectors: str | PathLike[str] | None = None) -> Run:
    """Open a run folder, a shipped reader, a pretrained language model, or a file of predictions.
    No code from it is run; import a user's own layers beforehand.

    `vectors` is where the run's GloVe file, or its spaCy or BERT folder, is now.
    """
    return Run(Path(folder), str(vectors) if vectors else None)
