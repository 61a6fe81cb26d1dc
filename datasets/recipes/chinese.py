"""The CAS paper's recipe (section 2.2): blank a noun that its passage holds at least twice."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from reproduce.datasets.question import BLANK, Question

Tagged = list[tuple[str, bool]]  # each word, and whether it is a noun
PASSAGE_TOKENS = 400
_ENDS = frozenset("。！？；!?;")
_CLOSERS = frozenset("”’』」）》)")


def sentences(paragraph: Tagged) -> Iterator[Tagged]:
    """Cut after each full stop, keeping closing quotes and brackets with their sentence."""
    start, ended = 0, False
    for position, (word, _) in enumerate(paragraph):
        if ended and word not in _CLOSERS and word not in _ENDS:
            yield paragraph[start:position]
            start, ended = position, False
        ended = ended or word in _ENDS
    if paragraph:
        yield paragraph[start:]


def passages(article: Iterable[Tagged], max_tokens: int) -> Iterator[list[Tagged]]:
    """Cut an article at sentence ends. Only a sentence longer than a passage is cut inside."""
    passage: list[Tagged] = []
    size = 0
    for paragraph in article:
        for sentence in sentences(paragraph):
            for start in range(0, len(sentence), max_tokens):
                piece = sentence[start : start + max_tokens]
                if size + len(piece) > max_tokens:
                    yield passage
                    passage, size = [], 0
                passage.append(piece)
                size += len(piece)
    if passage:
        yield passage


def questions(
    passage: list[Tagged],
    per_sentence: int | None,
    seed: int,
    echoes: float | None = None,
    candidates: int | None = None,
) -> Iterator[Question]:
    """The blanked sentence is the query, and stays in the document with its blank.

    `echoes` is the share to keep of the blanks whose answer also stands in the query. With
    `candidates`, a question offers at most that many of the passage's nouns, and at least two.
    """
    words = [word for sentence in passage for word, _ in sentence]
    counts = Counter(words)
    if BLANK in counts:
        return
    rng = random.Random(f"{seed} {' '.join(words)}")
    nouns = sorted({word for sentence in passage for word, noun in sentence if noun})
    if candidates and len(nouns) < 2:
        return
    start = 0
    for sentence in passage:
        end = start + len(sentence)
        blanks = [
            at for at, (word, noun) in enumerate(sentence, start) if noun and counts[word] > 1
        ]
        if echoes is not None:
            own = Counter(words[start:end])
            blanks = [at for at in blanks if own[words[at]] == 1 or rng.random() < echoes]
        if per_sentence is not None and len(blanks) > per_sentence:
            blanks = sorted(rng.sample(blanks, per_sentence))
        for at in blanks:
            document = [*words[:at], BLANK, *words[at + 1 :]]
            offered = _candidates(words[at], nouns, candidates, rng) if candidates else None
            yield Question(document, document[start:end], words[at], offered)
        start = end


def _candidates(answer: str, nouns: list[str], most: int, rng: random.Random) -> list[str]:
    others = [noun for noun in nouns if noun != answer]
    return sorted([answer, *rng.sample(others, min(most - 1, len(others)))])


def from_corpus(
    paragraphs: Iterable[tuple[str, Tagged]],
    max_tokens: int = PASSAGE_TOKENS,
    per_sentence: int | None = None,
    seed: int = 0,
    echoes: float | None = None,
    candidates: int | None = None,
) -> Iterator[Question]:
    """Questions from (article id, paragraph) pairs. No passage spans two articles."""
    for _, article in groupby(paragraphs, key=itemgetter(0)):
        for passage in passages((paragraph for _, paragraph in article), max_tokens):
            yield from questions(passage, per_sentence, seed, echoes, candidates)
