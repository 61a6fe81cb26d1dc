"""A user's files as a stream of pieces, and each piece as written-out questions."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

from reproduce.common import text_files
from reproduce.datasets.formats import cbt, jsonl, pd, tagged
from reproduce.datasets.question import Question
from reproduce.datasets.recipes import chinese, english
from reproduce.datasets.recipes.chinese import Tagged
from reproduce.datasets.recipes.word_kinds import word_kinds
from reproduce.datasets.text import tagging
from reproduce.datasets.text.languages import looks_tagged
from reproduce.datasets.text.shared import letters_of, window_hashes
from reproduce.datasets.token_store import Ints

T = TypeVar("T", str, Tagged)
_CHARACTERS = 20_000  # of Chinese in a piece, so that a huge file needs no more memory
_PHRASE = 27  # bytes, which is about six words
_ONE_IN = 12  # phrases is kept


@dataclass(frozen=True)
class Recipe:
    language: str
    format: str
    model: str
    segmenter: str | None
    kinds: Sequence[str]
    max_tokens: int
    seed: int


@dataclass(frozen=True)
class Piece:
    document: str  # a file, or an article or book inside one; it goes to one split
    content: str | list[Tagged] | english.Book


@dataclass(frozen=True)
class Passage:
    document: str
    key: bytes  # the same for a duplicate
    phrases: Ints  # hashes of a sample of its phrases, to tell a near copy
    questions: list[str]  # as the output file holds them


def pieces(path: Path, encoding: str, language: str) -> Iterator[Piece]:
    if language == "en":
        for at, book in enumerate(english.books(path.name, text_files.read_text(path, encoding))):
            yield Piece(f"{path} {at}", book)
        return
    first_line = next(text_files.lines(path, encoding), (0, ""))[1]
    if looks_tagged(first_line):
        for article, group in groupby(tagged.paragraphs(path, encoding), itemgetter(0)):
            for paragraphs in _in_pieces(words for _, words in group):
                yield Piece(f"{path} {article}", paragraphs)
        return
    lines = (normalize("NFC", line) for _, line in text_files.whole_lines(path, encoding))
    for some in _in_pieces(chain.from_iterable(map(tagging.in_pieces, lines))):
        yield Piece(str(path), "".join(line if line[-1] == "\n" else f"{line}\n" for line in some))


def _in_pieces(paragraphs: Iterable[T]) -> Iterator[list[T]]:
    group: list[T] = []
    size = 0
    for paragraph in paragraphs:
        group.append(paragraph)
        size += len(paragraph)
        if size >= _CHARACTERS:
            yield group
            group, size = [], 0
    if size:
        yield group


def passages(piece: Piece, recipe: Recipe) -> list[Passage]:
    """The slow part, which runs in the worker processes."""
    content = piece.content
    if isinstance(content, english.Book):
        return list(_english_passages(piece.document, content, recipe))
    if isinstance(content, str):
        content = tagging.tag_chinese(content, recipe.model, recipe.segmenter)
    return list(_chinese_passages(piece.document, content, recipe))


def _english_passages(document: str, book: english.Book, recipe: Recipe) -> Iterator[Passage]:
    tags = tagging.tag_english(book.sentences, recipe.model)
    kinds = word_kinds(book.sentences, tags, elsewhere=Counter())
    made = english.questions(book, kinds, recipe.kinds, None, recipe.seed)
    for context, group in groupby(made, itemgetter(0)):
        questions = [question for _, question in group]
        written = [_written(question, recipe.format, context) for question in questions]
        yield Passage(document, _key(context), _phrases([context[-1], questions[0].query]), written)


def _chinese_passages(document: str, text: list[Tagged], recipe: Recipe) -> Iterator[Passage]:
    for passage in chinese.passages(text, recipe.max_tokens):
        questions = chinese.questions(passage, None, recipe.seed)
        written = [_written(question, recipe.format) for question in questions]
        sentences = [[word for word, _ in sentence] for sentence in passage]
        if written:
            yield Passage(document, _key(sentences), _phrases(sentences), written)


def _key(sentences: Iterable[Sequence[str]]) -> bytes:
    return hashlib.blake2b(letters_of(chain.from_iterable(sentences)), digest_size=8).digest()


def _phrases(sentences: Iterable[Sequence[str]]) -> Ints:
    hashes = window_hashes(letters_of(chain.from_iterable(sentences)), _PHRASE)
    return hashes[(hashes >> 32) % _ONE_IN == 0]


def _written(question: Question, form: str, context: Sequence[Sequence[str]] = ()) -> str:
    if form == "cbt":
        return cbt.render(context, question)
    return pd.render(question) if form == "pd" else jsonl.render(question)
