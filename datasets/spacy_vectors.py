"""The word vectors inside a spaCy model. Only its two vector files are read, and no code is run."""

import hashlib
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from reproduce.common.errors import InputError, MissingData, missing_extra
from reproduce.datasets.vocabulary import Floats

_FILES = ("vectors", "key2row")


def installed(name: str) -> Path:
    """The folder of the installed model `name`."""
    spec = find_spec(name) if name.isidentifier() else None
    if not spec or not spec.origin:
        raise MissingData(
            f"The spaCy model {name} is not installed. With the `text` extra, run "
            f"`python -m spacy download {name}`."
        )
    return Path(spec.origin).parent


def digest(folder: Path) -> str:
    total = hashlib.sha256()
    for name in _FILES:
        with (_vocab(folder) / name).open("rb") as stream:
            hashlib.file_digest(stream, lambda: total)
    return total.hexdigest()[:16]


def width(folder: Path) -> int:
    return int(np.load(_vocab(folder) / "vectors", mmap_mode="r").shape[1])


def read(folder: Path, wanted: Iterable[str], width: int) -> dict[str, Floats]:
    """These tables keep case, so a word that is absent as written is tried in the other case."""
    if not find_spec("spacy"):
        raise missing_extra(f"Reading the vectors of {folder.name}", "text")
    from spacy.vectors import Vectors

    table = Vectors().from_disk(_vocab(folder), exclude=["strings"])
    if table.shape[1] != width:
        has = f"vectors of {table.shape[1]} numbers" if table.size else "no word vectors"
        raise InputError(f"{folder.name} has {has}, and model.embedding.size is {width}.")
    found = {}
    for word in wanted:
        for form in (word, word.lower(), word.capitalize()):
            row = table.find(key=form)
            if row >= 0:
                if table.data[row].any():
                    found[word] = table.data[row].copy()
                break
    return found


def _vocab(folder: Path) -> Path:
    """A package keeps the model one level down; a saved pipeline is the model itself."""
    for vocab in (folder / "vocab", *sorted(folder.glob("*/vocab"))):
        if all((vocab / name).is_file() for name in _FILES):
            return vocab
    raise MissingData(f"{folder} is not a spaCy model: it has no vocab/vectors")
