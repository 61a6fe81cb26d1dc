"""Pretrained word vectors: GloVe's or word2vec's text, word2vec's binary form, or a spaCy model."""

import codecs
import hashlib
import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from reproduce.common import archives, text_files
from reproduce.common.cache import remembered
from reproduce.common.errors import InputError, at_line
from reproduce.common.progress import say
from reproduce.datasets import spacy_vectors
from reproduce.datasets.vocabulary import Floats

Rows = Iterator[tuple[int | str, str, Any]]  # where each is, its word, and its numbers unread
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d+) +(\d+) *\r?\n")  # word2vec's: rows and width
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
_GAP = re.compile(r"[ \t]+")  # no other space ends a word
_CUT = re.compile("[\udc80-\udcff]")  # bytes that are no whole character


def read_vectors(
    path: Path,
    wanted: Collection[str],
    width: int,
    rescale: float | None = None,
    fold_case: bool = False,
) -> dict[str, Floats]:
    """The vectors of the wanted words. `rescale` gives each one that root mean square.

    With `fold_case`, a word that a file lacks gets its lower-case form's.
    """
    if path.is_dir():
        found = spacy_vectors.read(path, wanted, width)
    else:
        lower_cased = {word.lower() for word in wanted} if fold_case else set()
        rows = _read_file(path, {*wanted, *lower_cased}, width)
        found = {word: rows[word] for word in wanted if word in rows}
        if fold_case:
            found = {word: rows[word.lower()] for word in wanted if word.lower() in rows} | found
    if not rescale:
        return found
    return {word: row * (rescale / _scale(row)) for word, row in found.items() if row.any()}


def vectors_width(path: Path) -> int:
    if path.is_dir():
        return spacy_vectors.width(path)
    if width := _binary_width(path):
        return width
    for _, _, numbers in _text_rows(path):
        return len(numbers.split())
    raise InputError(f"{path} is empty")


def vectors_digest(path: Path) -> str:
    """Names the file's contents, whatever its packing and line ends."""
    if path.is_dir():
        return spacy_vectors.digest(path)
    return remembered("digest of a file of vectors", path, _file_digest)


def _file_digest(path: Path) -> str:
    digest = hashlib.sha256()
    if _binary_width(path):
        with archives.open_binary(path) as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
    else:
        for _, line in text_files.whole_lines(path, "utf-8", "surrogateescape"):
            if line.strip():
                digest.update(f"{line.strip()}\n".encode(errors="surrogateescape"))
    return digest.hexdigest()[:16]


def table_scale(vectors: Mapping[str, Floats]) -> float:
    """The root mean square of all the numbers, rounded so that no machine gets another."""
    return float(f"{_scale(np.array(list(vectors.values()))):.3g}")


def _scale(numbers: Floats) -> float:
    return float(np.sqrt(np.square(numbers, dtype=np.float64).mean()))


def _read_file(path: Path, wanted: Collection[str], width: int) -> dict[str, Floats]:
    """No row but the wanted ones stays in memory."""
    if (own := vectors_width(path)) != width:
        raise InputError(
            f"{path} has vectors of {own} numbers, and model.embedding.size is {width}."
        )
    found: dict[str, Floats] = {}
    cut = 0
    rows = _binary_rows(path, width) if _binary_width(path) else _text_rows(path)
    for position, (where, word, numbers) in enumerate(rows):
        cut += not word.isascii() and bool(_CUT.search(word))
        if position and (word not in wanted or word in found):
            continue
        try:
            binary = isinstance(numbers, bytes)
            vector = np.frombuffer(numbers, "<f4") if binary else np.array(numbers.split(), "f4")
        except ValueError:
            if position and len(numbers.split()) > width:
                continue  # an entry with spaces in it, as in glove.840B, can match no token
            raise at_line(path, where, "expected a word followed by numbers") from None
        if len(vector) != width or not np.isfinite(vector).all():
            raise at_line(path, where, f"expected {width} finite numbers, found {len(vector)}")
        if word in wanted:
            found[word] = vector
    if cut > max(1, position // 10):
        raise InputError(f"{path} is not UTF-8: {cut:,} of its words cannot be read.")
    if cut:
        say(f"{path.name}: skipped {cut:,} of its rows, whose word is cut inside a character")
    return found


def _text_rows(path: Path) -> Rows:
    first = True
    for number, line in text_files.whole_lines(path, "utf-8", "surrogateescape"):
        word, *rest = _GAP.split(line.strip(" \t\r\n"), maxsplit=1)
        numbers = rest[0] if rest else ""
        if not (word or rest):
            continue
        is_header = first and word.isdigit() and numbers.isdigit()
        if not is_header:
            yield number, word, numbers
        first = False


def _binary_width(path: Path) -> int | None:
    with archives.open_binary(path) as stream:
        start = stream.read(4096)
    if start.startswith(_FASTTEXT_MODEL):
        raise InputError(
            f"{path} is a whole fastText model, and not a table of vectors. Use the .vec file that "
            "is published, or was written, beside it."
        )
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{path} is UTF-16. Save it as UTF-8.")
    header = _HEADER.match(start)
    if not header:
        return None
    numbers = start[header.end() :].lstrip().replace(b"\t", b" ").partition(b" ")[2]
    return int(header[2]) if re.search(rb"[^\s\d.eE+-]", numbers[: 2 * int(header[2])]) else None


def _binary_rows(path: Path, width: int) -> Rows:
    row = re.compile(rb"\n?([^ ]{1,1000}) (.{%d})" % (4 * width), re.DOTALL)
    with archives.open_binary(path) as stream:
        count, buffer, at = int(stream.readline().split()[0]), b"", 0
        for number in range(1, count + 1):
            if not (found := row.match(buffer, at)):
                buffer = buffer[at:] + stream.read(1 << 20)
                if not (found := row.match(buffer)):
                    raise at_line(path, f"row {number}", "the file is cut short or damaged")
            at = found.end()
            yield f"row {number}", found[1].decode(errors="surrogateescape"), found[2]
