"""The baselines that count and do not learn."""

from collections.abc import Callable, Collection

import numpy as np

from reproduce.datasets.options import Example, QuestionSet
from reproduce.datasets.token_store import Ints
from reproduce.datasets.vocabulary import Floats
from reproduce.readers.interface import Outputs, SavedReader

_FAR = 5


class CountingReader(SavedReader):
    shares_ties = True  # they tie often
    may_have_trained = False

    def outputs(self, questions: QuestionSet, chosen: Ints, names: Collection[str]) -> Outputs:
        return counted(self.config["model"]["baseline"], questions, chosen)


def counted(baseline: str, questions: QuestionSet, chosen: Ints) -> Outputs:
    for index in chosen.tolist():
        example = questions[index]
        weights = BASELINES[baseline](questions, example, questions.options(example))
        yield index, {"scores": np.log(weights + 1e-30)}


def _random(questions: QuestionSet, example: Example, options: Ints) -> Floats:
    """All options tie. A shared score is then exactly what guessing earns on average."""
    return np.ones(len(options))


def _frequency(questions: QuestionSet, example: Example, options: Ints) -> Floats:
    """The candidate with the most mentions; without candidates, the word, punctuation aside."""
    places = questions.places(example, options)
    counts = np.bincount(places.option, places.starts_mention, len(options))
    if len(example.candidates):
        return counts
    return counts * [any(map(str.isalnum, questions.words[option])) for option in options]


def _filtered_frequency(questions: QuestionSet, example: Example, options: Ints) -> Floats:
    """The same, among the options of two characters or more that the query does not hold.

    In Chinese this passes over the particles and pronouns, which are the most frequent words.
    """
    is_long = np.array([len(questions.words[option]) > 1 for option in options])
    is_new = ~np.isin(options, example.query)
    return _frequency(questions, example, options) * (is_long & is_new)


def _word_distance(questions: QuestionSet, example: Example, options: Ints) -> Floats:
    """Hill et al. (2016): lay the query over the document with its blank on a mention, and add
    up each query word's distance to its nearest match, capped at five. The lowest total wins.
    """
    places, blank = questions.places(example, options), (example.query == questions.blank).argmax()
    penalty = np.zeros(len(places.position))
    for place, word in enumerate(example.query):
        if place != blank:
            matches = np.r_[-np.inf, np.flatnonzero(example.document == word), np.inf]
            laid = places.position + place - blank
            after = np.searchsorted(matches, laid)
            penalty += np.minimum(
                np.minimum(matches[after] - laid, laid - matches[after - 1]), _FAR
            )
    weights = np.zeros(len(options))
    np.maximum.at(weights, places.option, 1 / (1 + penalty))
    return weights


BASELINES: dict[str, Callable[[QuestionSet, Example, Ints], Floats]] = {
    "random": _random,
    "frequency": _frequency,
    "filtered_frequency": _filtered_frequency,
    "word_distance": _word_distance,
}
