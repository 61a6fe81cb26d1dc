"""The word vectors inside a spaCy model. Only files are read: none of its code is run."""

import hashlib
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from reproduce.common.cache import remembered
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
    return remembered("digest of spaCy's vectors", _vocab(folder), _digest)


def width(folder: Path) -> int:
    return int(_table(folder).shape[1])


def read(folder: Path, wanted: Iterable[str], width: int) -> dict[str, Floats]:
    """These tables keep case, so a word that is absent as written is tried in the other case."""
    table = _table(folder)
    if table.shape[1] != width:
        has = f"vectors of {table.shape[1]} numbers" if table.size else "no word vectors"
        raise InputError(f"{folder.name} has {has}, and model.embedding.size is {width}.")
    rows = remembered("rows of spaCy's vectors", _vocab(folder), _rows_by_word)
    found = {}
    for word in wanted:
        forms = [form for form in (word, word.lower(), word.capitalize()) if form in rows]
        if forms and table[rows[forms[0]]].any():
            found[word] = table[rows[forms[0]]].copy()
    return found


def _table(folder: Path) -> Floats:
    return np.asarray(np.load(_vocab(folder) / "vectors", mmap_mode="r"))


def _digest(vocab: Path) -> str:
    total = hashlib.sha256()
    for name in _FILES:
        with (vocab / name).open("rb") as stream:
            hashlib.file_digest(stream, lambda: total)
    return total.hexdigest()[:16]


def _rows_by_word(vocab: Path) -> dict[str, int]:
    """The files key each row by spaCy's hash of its word. Importing spaCy takes seconds."""
    if not find_spec("spacy"):
        raise missing_extra(f"Reading the vectors in {vocab}", "text")
    from spacy.strings import StringStore
    from spacy.vectors import Vectors

    try:
        strings = StringStore().from_disk(vocab / "strings.json")
        rows_by_key = Vectors().from_disk(vocab, exclude=["strings"]).key2row
        return {strings[key]: int(row) for key, row in rows_by_key.items()}
    except (KeyError, OSError, ValueError) as error:
        raise InputError(f"The vectors in {vocab} are damaged or incomplete ({error}).") from None


def _vocab(folder: Path) -> Path:
    """A package keeps the model one level down; a saved pipeline is the model itself."""
    for vocab in (folder / "vocab", *sorted(folder.glob("*/vocab"))):
        if all((vocab / name).is_file() for name in _FILES):
            return vocab
    raise MissingData(f"{folder} is not a spaCy model: it has no vocab/vectors")
