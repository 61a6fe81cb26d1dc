"""Raw passages: plain text with one blank, whose sentence is the query."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unicodedata import normalize

from reproduce.common import text_files
from reproduce.common.errors import InputError
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.question import BLANK, MOST_CHARACTERS, Question
from reproduce.datasets.recipes import chinese
from reproduce.datasets.text import treebank
from reproduce.datasets.text.languages import language_of, looks_typed
from reproduce.datasets.text.tokeniser import SPELLINGS, Tokeniser, blank_in, split_tokens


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
            groups += [(line, piece)] if piece.strip() else []
            line += piece.count("\n")
    for line, passage in groups:
        yield from reading.question(path, line, partial(_question, passage, reading.tokeniser))


def _respelled(text: str) -> str:
    return blank.sub(BLANK, text) if (blank := blank_in(text)) else text


def _question(passage: str, tokeniser: Tokeniser) -> Question:
    """The blank's sentence stays in a Chinese document, as in PD, and leaves an English one."""
    text = _respelled(passage)
    if text.count(BLANK) != 1:
        raise ValueError(
            f"the passage has {text.count(BLANK)} blanks. Give each passage one, and put an empty "
            "line between passages."
        )
    if len(text) > MOST_CHARACTERS:
        raise ValueError(
            f"the passage has {len(text):,} characters; the limit is {MOST_CHARACTERS:,}"
        )
    language, typed = language_of(text.replace(BLANK, "")), looks_typed(text.replace(BLANK, ""))
    sentences: list[list[str]] = []
    for part in re.split(r"\n" if language == "zh" else r"\n\s*\n", text):
        words = list(tokeniser.words(part, language) if typed else split_tokens(part))
        if language == "zh":
            sentences += [
                [w for w, _ in one] for one in chinese.sentences([(w, False) for w in words])
            ]
        else:
            sentences += treebank.sentences(words)
    query = next(sentence for sentence in sentences if BLANK in sentence)
    document = [word for one in sentences if language == "zh" or one is not query for word in one]
    if set(document) <= {BLANK}:
        raise ValueError("the blank's sentence needs a passage around it")
    return Question(document, query)
