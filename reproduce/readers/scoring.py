"""A reader's outputs to a probability for each option, and each question's answer and score."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reproduce.datasets.batches import Batcher
from reproduce.datasets.buckets import scoring_batches
from reproduce.datasets.features import Batch
from reproduce.datasets.options import QuestionSet, fold
from reproduce.datasets.token_store import Ints
from reproduce.datasets.vocabulary import Floats
from reproduce.readers.interface import Outputs

BATCH = 64
Step = Callable[[Batch], Batch]


@dataclass(frozen=True)
class Outcome:
    """Of one question. Every command takes its verdict from here, so that they all agree."""

    probabilities: Floats  # of its options; empty if it cannot be asked
    chosen: list[str]  # the answer; several if they tie and share the score; none if it has none
    right_options: list[int]  # that the reader could have chosen
    score: float  # 1 for right, 0 for wrong, or a share of a tie
    was_cut: bool = False  # to fit a language model's context
    own_answers: dict[str, float] | None = None  # if the reader was not held to the options

    def ranked(self, options: Sequence[str]) -> dict[str, float]:
        """Each answer's probability, from the likeliest down."""
        order = np.argsort(-self.probabilities, kind="stable")
        return self.own_answers or {options[at]: float(self.probabilities[at]) for at in order}


UNASKED = Outcome(np.zeros(0), chosen=[], right_options=[], score=0.0)


@dataclass(frozen=True)
class Scores:
    outcomes: list[Outcome]

    @property
    def by_question(self) -> NDArray[np.float32]:
        return np.array([outcome.score for outcome in self.outcomes], np.float32)

    @property
    def accuracy(self) -> float:
        return 100 * float(self.by_question.mean(dtype=np.float64))

    @property
    def cut(self) -> int:
        return sum(outcome.was_cut for outcome in self.outcomes)


def in_batches(
    batcher: Batcher, chosen: Ints, step: Step, size: int = BATCH, sums: bool = False
) -> Outputs:
    """`sums` says that the scores are `attention` added up by option. Where every word is an option
    that is done here, as the batch's table of mentions would grow with the square of the document.
    """
    questions = batcher.questions
    for indices in scoring_batches(questions.store, chosen, size):
        sum_here = sums and not questions.store.rows["candidates"][indices].all()
        found = step(batcher.for_scoring(indices, most_options=1 if sum_here else None))
        for row, index in enumerate(indices.tolist()):
            own = {name: values[row] for name, values in found.items()}
            if sum_here:
                own["scores"] = _summed(questions, index, own["attention"])
            yield index, own


def _summed(questions: QuestionSet, index: int, attention: Floats) -> Floats:
    options = questions.options(questions[index])
    places = questions.places(questions[index], options)
    weights = np.exp(attention[places.position].astype(np.float64))
    return np.log(np.bincount(places.option, weights, len(options)) + 1e-300)


@dataclass(frozen=True)
class Scorer:
    """A reader bound to a set of questions."""

    questions: QuestionSet
    ask: Callable[[Ints], Outputs]
    share_ties: bool = False
    points: bool = True  # as in `Reader`

    def outputs(self, chosen: Ints) -> Iterator[tuple[int, Batch, Outcome]]:
        """Each question that can be asked, in any order, with the reader's padded outputs."""
        questions = self.questions
        askable = [index for index in chosen.tolist() if len(questions.options(questions[index]))]
        for index, found in self.ask(np.array(askable, int)):
            judge = self._of_own_answers if "own_answers" in found else self._outcome
            yield index, found, judge(index, found)

    def score(self, chosen: Ints | None = None, tick: Callable[[], None] = lambda: None) -> Scores:
        """A question that cannot be asked stays in the count, and scores zero."""
        chosen = np.arange(len(self.questions)) if chosen is None else chosen
        outcomes = {}
        for index, _, outcome in self.outputs(chosen):
            outcomes[index] = outcome
            tick()
        return Scores([outcomes.get(index, UNASKED) for index in chosen.tolist()])

    def _of_own_answers(self, index: int, found: Batch) -> Outcome:
        questions, folds_case = self.questions, bool(found["folds_case"])
        own = dict(
            zip(found["own_answers"].tolist(), found["own_probabilities"].tolist(), strict=True)
        )
        chosen = next(iter(own))
        answers = [fold(questions.words[one], folds_case) for one in questions.answers(index)]
        nothing = np.zeros(len(found["scores"]))
        return Outcome(nothing, [chosen], [], float(chosen in answers), bool(found["was_cut"]), own)

    def _outcome(self, index: int, found: Batch) -> Outcome:
        questions, example = self.questions, self.questions[index]
        options = questions.options(example)
        scores = found["scores"][: len(options)].astype(np.float64)
        if np.isnan(scores).any() or (scores == np.inf).any():
            raise FloatingPointError("the reader's scores are NaN")
        possible = np.ones(len(options), bool)
        if self.points:  # into the document, so it cannot choose what is never mentioned there
            mentioned = questions.places(example, options).option
            possible = np.isin(np.arange(len(options)), mentioned)
        probabilities = _softmax(np.where(possible, scores, -np.inf))
        right = np.flatnonzero(np.isin(options, questions.answers(index)) & possible).tolist()

        best = np.flatnonzero((probabilities == probabilities.max()) & (probabilities > 0)).tolist()
        best = best if self.share_ties else best[:1]
        spellings = questions.spellings(index)
        chosen = [spellings[option] for option in best]
        hits = len(set(best) & set(right))
        if "outside" in found:
            answers = {questions.words[answer] for answer in questions.answers(index)}
            chosen += found["outside"].tolist()
            hits += len(answers & set(found["outside"].tolist()))
        score = hits / len(chosen) if chosen else 0.0
        return Outcome(probabilities, chosen, right, score, bool(found.get("was_cut")))


def _softmax(scores: Floats) -> Floats:
    """All zero if every score is minus infinity."""
    if scores.max() == -np.inf:
        return np.zeros(len(scores))
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()
