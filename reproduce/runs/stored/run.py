"""A finished run, or any other reader that `load_run` opens, and predictions from it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.common import digests
from reproduce.common.backend import PRECISIONS
from reproduce.common.errors import InputError, unknown
from reproduce.common.progress import Progress, say
from reproduce.datasets.formats import passages
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.question import Question
from reproduce.datasets.text import script
from reproduce.datasets.text.tokeniser import Tokeniser
from reproduce.datasets.token_store import Store, in_memory
from reproduce.readers import unanswerable
from reproduce.readers.candidates import with_candidates
from reproduce.readers.imported import ImportedReader
from reproduce.readers.info import ABOUT, HUB, RunInfo
from reproduce.readers.interface import Reader, Saved, reader_class
from reproduce.readers.language_model import LanguageModel
from reproduce.readers.limits import (
    check_answers,
    check_blanks,
    check_language,
    check_limits,
    check_one_blank,
)
from reproduce.readers.scoring import Scorer, Scores
from reproduce.runs.stored.folder import Seen, located, read_info, seen_by
from reproduce.runs.stored.migration import upgrade_layer


@dataclass(frozen=True)
class Prediction:
    """A reader's answer to one question.

    Attributes:
        answer: The chosen option. It is None if there is no blank, or nothing to choose from.
        scores: Each option's probability, from the likeliest down.
        id: The question's.
        correct: Whether `score` is 1. Both are None if the question has no answer.
        score: What the question adds to the accuracy.
        tied: The options that share the score, for a reader that shares ties.

    Examples:
        >>> run = train(model="frequency", settings={"profile": "smoke"})
        >>> (prediction,) = run.predict([Question("Ada rang Bo", "___", "Bo", ["Ada", "Bo"])])
        >>> prediction.tied, prediction.score
        (['Ada', 'Bo'], 0.5)
    """

    answer: str | None
    scores: Mapping[str, float]
    id: Any = field(default=None, compare=False)
    correct: bool | None = field(default=None, compare=False)
    score: float | None = field(default=None, compare=False)
    tied: Sequence[str] | None = None


class Run:
    """A finished run. `train` and `load_run` make one.

    Attributes:
        folder: Where its files are.

    Examples:
        >>> run = train(model="frequency", settings={"profile": "smoke"})
        >>> run.accuracy([Question("Ada rang Bo and Bo", "___ left", "Bo")])
        100.0
    """

    def __init__(
        self,
        name: str,
        folder: Path,
        open_reader: Callable[[], Reader],
        info: RunInfo | None = None,
        own: bool = False,
    ):
        """An `own` run was made from settings that the user has just given."""
        self.name = name  # as the user gave it
        self.folder = folder
        self._open_reader, self._info, self._own = open_reader, info, own

    @cached_property
    def reader(self) -> Reader:
        reader = self._open_reader()
        if not self._own:
            reader.limits = replace(reader.limits, name=self.name)
        return reader

    @property
    def info(self) -> RunInfo:
        if not self._info:
            raise InputError(f"{self.name} is not a trained run.")
        return self._info

    @property
    def model(self) -> Any:
        """The `keras.Model`, with the weights that did best on validation."""
        return self.reader.model

    @property
    def tokeniser(self) -> Tokeniser:
        return Tokeniser(self._info.tokeniser if self._info else None, trusted=self._own)

    def predict(
        self, questions: Iterable[Question | str], candidates: Sequence[str] | None = None
    ) -> list[Prediction]:
        """One prediction for each question, in order. No answer reaches the reader.

        A string is a passage with one blank. `candidates` are for every question.
        """
        return self.predictions(self.stored(questions, candidates), "the input")

    def accuracy(self, questions: Iterable[Question]) -> float:
        """The percentage answered rightly. Unanswerable questions count as wrong."""
        store = self.stored(questions)
        accuracy = self.scores(store, "the input").accuracy
        known = self.has_seen(store).found
        if known.any():
            say(f"{known.sum():,} of the {len(store):,} questions stand in its training text.")
        return accuracy

    def has_seen(self, store: Store) -> Seen:
        if self._info and self._info.training:
            return seen_by(self.folder, store)
        return Seen(np.zeros(len(store), bool), is_complete=not self.reader.may_have_trained)

    def predictions(self, store: Store, where: str) -> list[Prediction]:
        scorer = self.scorer(with_candidates(store, self.reader, where), where)
        predictions = []
        for index, outcome in enumerate(self._scored(scorer, "Predicting").outcomes):
            has_answer = store.rows["answer"][index] >= 0
            prediction = Prediction(
                answer=outcome.chosen[0] if outcome.chosen else None,
                scores=outcome.ranked(scorer.questions.spellings(index)),
                id=store.ids[index],
                correct=outcome.score == 1 if has_answer else None,
                score=outcome.score if has_answer else None,
                tied=outcome.chosen if len(outcome.chosen) > 1 else None,
            )
            predictions.append(prediction)
        return predictions

    def scores(self, store: Store, where: str) -> Scores:
        if not len(store):
            raise InputError(f"There is no question in {where}.")
        check_blanks(store, where)
        unanswered = np.flatnonzero(store.rows["answer"] < 0)
        if unanswered.size:
            raise InputError(f"Question {unanswered[0] + 1} of {where} has no answer. Use predict.")
        check_answers(store, where)
        scores = self._scored(self.scorer(store, where), "Scoring")
        unanswerable.report(store, scores, self.reader.points)
        return scores

    def scorer(self, store: Store, where: str, names: Collection[str] = ("scores",)) -> Scorer:
        reader = self.reader
        check_limits(store, reader.limits, where)
        if not self._own:  # an official file is taken as it is
            check_one_blank(store, where)
        check_language(store, reader.language, where)
        questions = QuestionSet(store, reader.lowercase, simplify=self._needs_simplifying(store))
        ask = partial(reader.outputs, questions, names=names)
        return Scorer(questions, ask, reader.shares_ties, reader.points)

    def stored(
        self, questions: Iterable[Question | str], candidates: Sequence[str] | None = None
    ) -> Store:
        if isinstance(questions, Question | str):
            questions = [questions]
        return in_memory(self._tokenised(one, candidates) for one in questions)

    def _tokenised(self, question: Question | str, candidates: Sequence[str] | None) -> Question:
        if isinstance(question, str):
            try:
                question = passages.as_question(question, self.tokeniser)
            except ValueError as error:
                raise InputError(str(error)) from None
        if candidates:
            question = replace(question, candidates=candidates)
        return self.tokeniser.question(question)

    def _scored(self, scorer: Scorer, label: str) -> Scores:
        total = len(scorer.questions)
        with Progress(label, total) as meter:
            scores = scorer.score(tick=meter.advance)
        if scores.cut:
            say(f"{scores.cut:,} of {total:,} questions were cut to fit the model's context.")
        return scores

    def _needs_simplifying(self, store: Store) -> bool:
        """Whether the questions are in traditional Chinese, and the reader knows simplified."""
        if self.reader.language != "zh" or not script.is_traditional("".join(store.commonest)):
            return False
        return not script.is_traditional("".join(islice(self.reader.known_words or (), 1000)))


def open_run(
    path: Path,
    pretrained: str | None = None,
    cache: Path | None = None,
    precision: str | None = None,
    own: bool = False,
    name: str | None = None,
) -> Run:
    """Its reader is opened on first use, once the user's own layers have been imported."""
    folder = located(path)
    info = read_info(folder)

    def open_reader() -> Reader:
        for stored, digest in (info.files or {}).items():
            file = folder / Path(stored).name
            if not file.is_file() or digests.digest(file) != digest:
                raise InputError(f"{file} is missing, damaged, or another run's.")
        kind = reader_class(str(info.config["model"]["kind"]))
        return kind(Saved(folder, info, pretrained, cache, precision, upgrade_layer))

    return Run(name or str(path), folder, open_reader, info, own)


def name_of_run(path: Path) -> str:
    """A `Path` drops a slash of `hf://`."""
    on_hub = path.parts[:1] == (HUB.rstrip("/"),)
    return HUB + "/".join(path.parts[1:]) if on_hub else str(path)


def load_run(
    folder: str | PathLike[str],
    vectors: str | PathLike[str] | None = None,
    *,
    precision: str | None = None,
    encoding: str = "utf-8",
    columns: Mapping[str, str] | None = None,
    first_index: int | None = None,
) -> Run:
    """Open a run, a shipped reader, a pretrained language model, or a file of predictions.

    No code from it is run, so import your own layers beforehand.

    Args:
        folder: A path, a run's name, a shipped reader's name such as "cas-pd", or "hf://NAME".
        vectors: Where the run's GloVe file, or its spaCy or BERT folder, is now.
        precision: Of the matrix products in scoring: "float32", "bfloat16", or "auto" for
            bfloat16 where the CPU has it. That is faster, and changes a few close answers.
        encoding: For a file of predictions, as in `read_questions`.
        columns: Likewise.
        first_index: Likewise.

    Examples:
        >>> load_run("cas-pd").folder.name
        'cas-pd'
    """
    if precision and precision not in PRECISIONS:
        raise unknown("precision", precision, PRECISIONS)
    path = Path(folder)
    name = name_of_run(path)
    if name.startswith(HUB) or ((path / "config.json").is_file() and not (path / ABOUT).exists()):
        return Run(name, path, partial(LanguageModel, name, precision))
    if not path.is_file():
        return open_run(path, str(vectors) if vectors else None, precision=precision)
    if path.name == ABOUT or path.suffix == ".keras":
        raise InputError(f"{path} is one file of a run. Name its folder, {path.parent}.")
    reading = Reading(encoding, columns=dict(columns or {}), first_index=first_index)
    return Run(name, path, partial(ImportedReader, path, reading))
