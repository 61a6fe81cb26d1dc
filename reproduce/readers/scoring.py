"""A reader's outputs to a probability for each option, and the credit that each question earns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from reproduce.datasets.batches import Batcher
from reproduce.datasets.buckets import scoring_batches
from reproduce.datasets.features import Batch
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.token_store import Ints
from reproduce.datasets.vocabulary import Floats
from reproduce.readers.interface import Outputs

BATCH = 64
Step = Callable[[Batch], Batch]


@dataclass(frozen=True)
class Scores:
    probabilities: list[Floats]  # over each question's options; empty where it cannot be asked
    answers: Ints  # the right option, or -1 where it cannot be found
    by_question: NDArray[np.float32]

    @property
    def accuracy(self) -> float:
        return 100 * float(self.by_question.mean(dtype=np.float64))


def in_batches(
    batcher: Batcher, chosen: Ints, step: Step, size: int = BATCH, sums: bool = False
) -> Outputs:
    """`sums` says that the scores are `attention` added up by option. Where every word is an option
    that is done here, as the batch's table of mentions would grow with the square of the document.
    """
    questions = batcher.questions
    for indices in scoring_batches(questions.store, chosen, size):
        here = sums and not questions.store.rows["candidates"][indices].all()
        found = step(batcher.for_scoring(indices, 1 if here else None))
        for row, index in enumerate(indices.tolist()):
            own = {name: values[row] for name, values in found.items()}
            yield (
                index,
                own | {"scores": _summed(questions, index, own["attention"])} if here else own,
            )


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

    def outputs(self, chosen: Ints) -> Outputs:
        """Each askable question's index and padded outputs, with its `probabilities`."""
        questions = self.questions
        counts = {int(index): len(questions.options(questions[index])) for index in chosen}
        for index, found in self.ask(np.array([i for i in counts if counts[i]], int)):
            scores = found["scores"][: counts[index]].astype(np.float64)
            if "outside" in found and scores.max() == -np.inf:
                yield index, found | {"probabilities": np.zeros(len(scores))}
            else:
                weights = np.exp(scores - scores.max())
                yield index, found | {"probabilities": weights / weights.sum()}

    def score(self, chosen: Ints | None = None, tick: Callable[[], None] = lambda: None) -> Scores:
        """An unanswerable question stays in the count, with no credit."""
        questions = self.questions
        chosen = np.arange(len(questions)) if chosen is None else chosen
        found, outside = {}, {}
        for index, outputs in self.outputs(chosen):
            found[index] = outputs["probabilities"]
            outside[index] = str(outputs.get("outside", ""))
            tick()
        probabilities = [found.get(int(index), np.zeros(0)) for index in chosen]
        answers = np.array([self._answer(int(index)) for index in chosen], np.int64)
        credit = np.zeros(len(chosen), np.float32)
        for row, (values, answer) in enumerate(zip(probabilities, answers, strict=True)):
            if not np.isfinite(values).all():
                raise FloatingPointError("the reader's scores are NaN")
            if not values.any():
                right = questions.store.question(int(chosen[row])).answer or ""
                credit[row] = bool(right) and outside.get(int(chosen[row])) == right
            elif answer >= 0:
                best = np.flatnonzero(values == values.max())[: None if self.share_ties else 1]
                credit[row] = (answer in best) / len(best)
        return Scores(probabilities, answers, credit)

    def can_answer(self, index: int) -> bool:
        """A reader that points into the document needs an option to be mentioned there."""
        example = self.questions[index]
        options = self.questions.options(example)
        return len(options) > 0 and (
            not self.points or len(self.questions.places(example, options).option) > 0
        )

    def _answer(self, index: int) -> int:
        example = self.questions[index]
        options = self.questions.options(example)
        for at in np.flatnonzero(options == example.answer).tolist():
            if not self.points or at in self.questions.places(example, options).option:
                return int(at)
        return -1
