"""Pretrained word vectors in GloVe's text format."""

import hashlib
from collections.abc import Container
from pathlib import Path

import numpy as np

from reproduce.datasets import _files
from reproduce.datasets._errors import InputError, at_line
from reproduce.datasets._vocabulary import Floats


def read_vectors(path: Path, wanted: Container[str], width: int) -> dict[str, Floats]:
    """The rows of the wanted words. No other row stays in memory."""
    found: dict[str, Floats] = {}
    number = 0
    for position, (number, line) in enumerate(_files.lines(path, "utf-8")):
        word = line.split(None, 1)[0]
        if position and (word not in wanted or word in found):
            continue
        fields = line.split()[1:]
        if not position and word.isdigit() and fields == [str(width)] and width > 1:
            continue  # word2vec's header: rows and width
        try:
            vector = np.array(fields, np.float32)
        except ValueError:
            if position and len(fields) > width:
                continue  # an entry with spaces in it, as in glove.840B, can match no token
            raise at_line(path, number, "expected a word followed by numbers") from None
        if len(vector) != width or not np.isfinite(vector).all():
            problem = f"expected {width} finite numbers (model.embedding.size), found {len(vector)}"
            raise at_line(path, number, problem)
        if word in wanted:
            found[word] = vector
    if not number:
        raise InputError(f"{path} is empty")
    return found


def vectors_digest(path: Path) -> str:
    """Names the file's contents, whatever its packing and line ends."""
    digest = hashlib.sha256()
    for _, line in _files.lines(path, "utf-8"):
        digest.update(line.encode() + b"\n")
    return digest.hexdigest()[:16]
