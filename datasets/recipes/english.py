"""CBT's recipe: twenty sentences of context, and a blank in the twenty-first."""

import random
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from reproduce.datasets.question import BLANK, Question
from reproduce.datasets.recipes import gutenberg
from reproduce.datasets.recipes.word_kinds import ENTITY, NOUN, PREPOSITION, VERB
from reproduce.datasets.text import treebank
from reproduce.datasets.text.shared import Array, are_in, letters_of, window_hashes

CONTEXT, CANDIDATES = 20, 10
KINDS = {"NE": ENTITY, "CN": NOUN}
# Where the other candidates come from, in order, while there are too few.
_POOLS = {ENTITY: (ENTITY, NOUN, VERB + PREPOSITION), NOUN: (NOUN, ENTITY + VERB + PREPOSITION)}
_TITLE = "_BOOK_TITLE_"
_RUN = 40  # letters that two books must share, which is about ten words

Sentence = list[str]


class Book(NamedTuple):
    title: str
    sentences: list[Sentence]


def books(name: str, text: str) -> Iterator[Book]:
    """The books of a plain text, or of one of CBT's tokenised `cbt_*.txt` files."""
    if not text.lstrip().startswith(_TITLE):
        found = [sentences for one in gutenberg.texts(text) if (sentences := _sentences(one))]
        for number, sentences in enumerate(found, 1):
            yield Book(name if len(found) == 1 else f"{name}, book {number}", sentences)
        return
    for part in text.split(_TITLE)[1:]:
        title, *lines = part.splitlines()
        yield Book(title.strip(" :"), [line.split() for line in lines if line.strip()])


def _sentences(text: str) -> list[Sentence]:
    """Of hard-wrapped paragraphs, without the notes that stand for pictures."""
    text = re.sub(r"\[Illustration[^\]]*\]", "", text)
    sentences = []
    for paragraph in re.split(r"\n\s*\n", text):
        tokens = treebank.tokenise(paragraph)
        if any(map(str.isalnum, tokens)):
            sentences += treebank.sentences(tokens)
    return sentences


def title_key(title: str) -> str:
    """A title that is the same in a file name and in CBT's book split."""
    return re.sub(r"[\W_]+", " ", re.sub(r"\.txt(\.out)?$", "", title)).strip().lower()


def questions(
    book: Book, kinds: Sequence[str], wanted: Collection[str], per_sentence: int | None, seed: int
) -> Iterator[tuple[list[Sentence], Question]]:
    """Each question with its twenty sentences. `kinds` has a letter for each token of the book."""
    letters = {KINDS[kind] for kind in wanted}
    for end in range(CONTEXT, len(book.sentences)):
        context, query = book.sentences[end - CONTEXT : end], book.sentences[end]
        document = tuple(word for sentence in context for word in sentence)
        present = set(document)
        blanks = [
            at for at, word in enumerate(query) if kinds[end][at] in letters and word in present
        ]
        if not blanks or BLANK in present or BLANK in query:
            continue
        rng = random.Random(f"{seed} {' '.join(query)}")
        if per_sentence is not None and len(blanks) > per_sentence:
            blanks = sorted(rng.sample(blanks, per_sentence))
        tagged = dict.fromkeys(zip(document, "".join(kinds[end - CONTEXT : end]), strict=True))
        for at in blanks:
            chosen = [query[at]]
            for pool in _POOLS[kinds[end][at]]:
                others = sorted({w for w, kind in tagged if kind in pool and w not in chosen})
                chosen += rng.sample(others, min(len(others), CANDIDATES - len(chosen)))
            if len(chosen) == CANDIDATES:
                blanked = [*query[:at], BLANK, *query[at + 1 :]]
                yield context, Question(document, blanked, query[at], sorted(chosen))


def _runs(book: Book) -> Array:
    return np.sort(window_hashes(letters_of(chain.from_iterable(book.sentences)), _RUN))


def overlaps(
    training: Iterable[Book], evaluation: Iterable[Book], least: float = 0.01
) -> Iterator[tuple[str, str, float]]:
    """(training title, evaluation title, share of the latter's text that the former holds)."""
    held = [(book.title, _runs(book)) for book in evaluation]
    if not held:
        return
    for book in training:
        own = _runs(book)
        for title, theirs in held:
            share = are_in(theirs, own).sum() / max(1, len(theirs))
            if share >= least:
                yield book.title, title, share
