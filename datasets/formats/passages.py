"""Raw passages: plain text with one blank, whose sentence is the query."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unicodedata import normalize

from reproduce.common import text_files
from reproduce.common.errors import InputError
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.question import BLANK, MOST_CHARACTERS, Question, Written
from reproduce.datasets.recipes import chinese
from reproduce.datasets.text import treebank
from reproduce.datasets.text.languages import is_as_written, language_of, looks_typed
from reproduce.datasets.text.tokeniser import SPELLINGS, Tokeniser, blank_in


def read(path: Path, reading: Reading) -> Iterator[Question]:
    """The file is one passage with one blank, or one such passage for each group of lines."""
    text = normalize("NFC", re.sub(r"\r\n?", "\n", text_files.read_text(path, reading.encoding)))
    if not blank_in(text):
        raise InputError(
            f"{path} is in no known format, and a raw passage needs a blank: {SPELLINGS}."
        )
    groups = [(1, text)]
    if _respelled(text).count(BLANK) > 1:
        groups, line = [], 1
        for piece in re.split(r"(\n\s*\n)", text):
            if piece.strip():
                groups.append((line, piece))
            line += piece.count("\n")
    for line, passage in groups:
        yield from reading.question(path, line, partial(as_question, passage, reading.tokeniser))


def _respelled(text: str) -> str:
    return blank.sub(BLANK, text) if (blank := blank_in(text)) else text


def as_question(passage: str, tokeniser: Tokeniser) -> Question:
    """The blank's sentence stays in a Chinese document, as in PD, and leaves an English one.

    A passage of one sentence is its own document.
    """
    if len(passage) > MOST_CHARACTERS:
        raise ValueError(
            f"the passage has {len(passage):,} characters; the limit is {MOST_CHARACTERS:,}"
        )
    text = _respelled(normalize("NFC", passage))
    if text.count(BLANK) != 1:
        raise ValueError(
            f"the passage has {text.count(BLANK)} blanks. Give each passage one, and in a file of "
            "plain text put an empty line between passages."
        )
    language, is_typed = language_of(text), looks_typed(text)
    sentences: list[list[str]] = []
    # In segmented Chinese, a line is a sentence.
    for part in re.split(r"\n" if language == "zh" and not is_typed else r"\n\s*\n", text):
        words = tokeniser.words(part, language) if is_typed else tokeniser.spaced_words(part)
        sentences += _sentences(list(words), language)
    (query,) = (sentence for sentence in sentences if BLANK in sentence)
    if language == "en" and len(sentences) > 1:
        sentences.remove(query)
    document = [word for sentence in sentences for word in sentence]
    if document == [BLANK]:
        raise ValueError("the blank needs a passage around it")
    question = Question(document, query)
    if language == "zh" and is_typed:
        question = Question(
            tokeniser.segmented(document, text), tokeniser.segmented(query, "".join(query))
        )
    before, after = text.strip().split(BLANK)
    return question.made_from(Written(before, after) if is_as_written(text) else None)


def _sentences(words: list[str], language: str) -> list[list[str]]:
    if language == "en":
        return treebank.sentences(words)
    untagged = [(word, False) for word in words]
    return [[word for word, _ in sentence] for sentence in chinese.sentences(untagged)]
