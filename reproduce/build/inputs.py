"""Which files `build` reads, and their language."""

import os
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

from reproduce.common import archives, text_files
from reproduce.common.errors import InputError
from reproduce.common.progress import say
from reproduce.datasets.text.languages import language_of

_SUFFIXES = (".txt", ".text", ".md", ".markdown", ".rst")


def find_texts(inputs: Iterable[Path], seed: int) -> list[Path]:
    """The named files, and the text files under the named folders, in a seeded order."""
    found: list[Path] = []
    for path in inputs:
        inside = sorted(_under(path))
        texts = list(filter(_is_text, inside))
        if path.is_dir() and not texts:
            raise InputError(f"{path} holds no text file ({', '.join(_SUFFIXES)}).")
        if others := [file for file in inside if not _is_text(file)]:
            say(f"{path}: skipping {len(others):,} other files, such as {others[0].name}")
        found += texts or [path]
    random.Random(seed).shuffle(found)
    return found


def in_one_language(
    paths: Sequence[Path], encoding: str, wanted: str | None
) -> tuple[str, list[Path]]:
    """The language, and its files. Two languages need the user to choose."""
    told = {path: _language(path, encoding) for path in paths}
    examples = {language: path for path, language in sorted(told.items(), reverse=True) if language}
    if len(examples) > 1 and not wanted:
        raise InputError(
            f"{examples['zh']} is Chinese and {examples['en']} is English. Build each language "
            "apart: --language zh or --language en takes its own files alone."
        )
    language = wanted or next(iter(examples), "en")
    kept = [path for path in paths if len(examples) < 2 or told[path] == language]
    if len(kept) < len(paths):
        say(f"Skipping {len(paths) - len(kept):,} files that are not in '{language}'")
    return language, kept


def _under(path: Path) -> Iterable[Path]:
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if not name.startswith(".")]
        shown = (Path(folder, name) for name in names if not name.startswith("."))
        yield from filter(Path.is_file, shown)


def _is_text(path: Path) -> bool:
    plain = path.with_suffix("") if path.suffix.lower() in archives.COMPRESSED else path
    return plain.suffix.lower() in _SUFFIXES


def _language(path: Path, encoding: str) -> str | None:
    # Tags are Latin letters too, and say nothing of the language.
    words = (
        w.partition("/")[0]
        for _, line in text_files.head(path, encoding)[:200]
        for w in line.split()
    )
    text = " ".join(words)
    return language_of(text) if any(map(str.isalpha, text)) else None
