"""Tagged Chinese corpora: one paragraph a line, `word/tag` tokens, as People's Daily 1998."""

import re
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

from reproduce.common import text_files
from reproduce.common.errors import at_line
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.question import Question
from reproduce.datasets.recipes import chinese
from reproduce.datasets.text.languages import TAGGED_WORD

# Peking University's tags, and the Chinese Treebank's.
NOUN_TAGS = frozenset({"n", "nr", "ns", "nt", "nz", "NN", "NR"})
_PARAGRAPH_ID = re.compile(r"(\d{8}-\d\d-\d{3})-\d{3}/m\s*")


def paragraphs(path: Path, encoding: str) -> Iterator[tuple[str, chinese.Tagged]]:
    """Each paragraph with its article's id, which is '' where the corpus has none."""
    for number, line in text_files.lines(path, encoding):
        article = _PARAGRAPH_ID.match(line)
        words = []
        for token in normalize("NFC", line[article.end() if article else 0 :]).split():
            if not (parts := TAGGED_WORD.fullmatch(token)):
                raise at_line(path, number, f"expected word/tag, found '{token}'")
            words.append((parts[1], parts[2] in NOUN_TAGS))
        yield article[1] if article else "", words


def read(path: Path, reading: Reading) -> Iterator[Question]:
    """Every question that the CAS paper's recipe finds in the corpus."""
    return chinese.from_corpus(paragraphs(path, reading.encoding))
