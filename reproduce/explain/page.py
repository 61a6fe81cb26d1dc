"""One reader's outputs, or two readers', as a page that needs no network."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from reproduce.common.json_files import Json
from reproduce.datasets.features import Batch
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.question import BLANK, Question
from reproduce.datasets.text.detokenise import detokenise, spaced
from reproduce.datasets.text.languages import language_of
from reproduce.datasets.token_store import Ints
from reproduce.datasets.vocabulary import Floats
from reproduce.readers.scoring import UNASKED, Outcome, Scorer

OUTPUTS = ("scores", "attention", "query_attention", "support")
MARK = '<meta name="generator" content="cloze-reproduce">'
_TOP, _COMPARED = 5, 10


def page(scorers: Mapping[str, Scorer], chosen: Ints, title: str) -> str:
    """Each question, with the readers side by side under their names."""
    outputs = {
        name: {index: (found, outcome) for index, found, outcome in scorer.outputs(chosen)}
        for name, scorer in scorers.items()
    }
    sections = [
        {
            name: _question(scorer.questions, at, *outputs[name].get(at, ({}, UNASKED)))
            for name, scorer in scorers.items()
        }
        for at in chosen.tolist()
    ]
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    templates.filters["plain"] = _plain
    return templates.get_template("page.html").render(title=title, sections=sections)


def _plain(phrase: str) -> str:
    return detokenise([phrase])


def _words(tokens: Sequence[str]) -> list[tuple[str, str | None]]:
    """As ordinary text: the space before each, and its spelling. The blank has none."""
    words = []
    for token, text in zip(tokens, spaced(tokens), strict=True):
        words.append((" " if text[0] == " " else "", None if token == BLANK else text.strip()))
    return words


def _shades(weights: Floats) -> str:
    """A digit for each token: its weight, in ninths of the largest."""
    return "".join(map(str, np.rint(9 * weights / max(weights.max(), 1e-30)).astype(int)))


def _verdict(question: Question, outcome: Outcome) -> str:
    if question.answer is None:
        return "unmarked"
    return {1.0: "right", 0.0: "wrong"}.get(outcome.score, "tied")


def _question(questions: QuestionSet, index: int, outputs: Batch, outcome: Outcome) -> Json:
    question, example = questions.store.question(index), questions[index]
    length = len(question.document)
    shown: Json = {
        "number": index + 1,
        "answers": question.answers,
        "document": _words(question.document),
        "query": _words(question.query),
        "language": language_of(" ".join(question.document)),
        "verdict": _verdict(question, outcome),
        "outcome": outcome,
        "is_answer": np.isin(example.document, questions.answers(index)).tolist(),
        "shades": "0" * length,
        "shading": "The question has no blank, or nothing to choose from.",
        "by_query_word": [],
        "top": [],
        "support": [],
    }
    if not outputs:
        return shown
    words, probabilities = questions.spellings(index), outcome.probabilities
    ranked = np.argsort(-probabilities, kind="stable")
    shown["top"] = list(outcome.ranked(words).items())[:_TOP]
    places = questions.places(example, questions.options(example))
    of_answers = places.position[np.isin(places.option, outcome.right_options)]
    shown["is_answer"] = np.isin(range(length), of_answers).tolist()
    if "attention" in outputs:
        weights, shown["shading"] = np.exp(outputs["attention"][:length]), "Shaded by attention."
    else:
        weights = np.bincount(places.position, probabilities[places.option], length)
        shown["shading"] = "Each option's mentions are shaded by its probability."
    shown["shades"] = _shades(weights)
    if "query_attention" in outputs:
        rows = np.exp(outputs["query_attention"][: len(question.query), :length])
        shown["by_query_word"] = [_shades(row) for row in rows]
    if "support" in outputs:
        support, kept = outputs["support"].astype(float), ranked[:_COMPARED]
        shown["reach"] = max(float(np.abs(support[np.ix_(kept, kept)]).max()), 1e-9)
        shown["support"] = [
            (words[at], f"c{at + 1}", support[at, kept].tolist(), support[at].sum()) for at in kept
        ]
    return shown
