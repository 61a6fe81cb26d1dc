"""From a command's arguments to its run and its questions."""

import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from reproduce.build.note import built_files
from reproduce.common import backend
from reproduce.common.errors import InputError
from reproduce.common.progress import track
from reproduce.datasets import formats
from reproduce.datasets.formats.columns import PREDICTION_FIELDS, mapped
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.formats.values import split_candidates
from reproduce.datasets.question import Question
from reproduce.datasets.text.tokeniser import Tokeniser
from reproduce.datasets.token_store import Store, in_memory
from reproduce.runs.stored.run import Run, load_run


def reading_of(options: Namespace, tokeniser: Tokeniser) -> Reading:
    given = getattr(options, "candidates", None)
    return Reading(
        encoding=options.encoding,
        format=options.format,
        columns={
            f: name for f, name in mapped(options.column).items() if f not in PREDICTION_FIELDS
        },
        tokeniser=Tokeniser(options.segmenter) if options.segmenter else tokeniser,
        first_index=options.first_index,
        candidates=split_candidates(given) if given else None,
    )


def opened(options: Namespace, folders: Sequence[Path]) -> list[tuple[Run, Store]]:
    """Each run, with the file's questions as its own tokeniser cuts them."""
    backend.keep_freed_memory()
    columns = {f: name for f, name in mapped(options.column).items() if f in PREDICTION_FIELDS}
    how = {"encoding": options.encoding, "columns": columns, "first_index": options.first_index}
    runs = [
        load_run(folder, options.vectors, precision=options.precision, **how) for folder in folders
    ]
    if built := built_files(options.file):
        raise InputError(f"Name one file of {options.file}: {', '.join(map(str, built.values()))}.")
    has_predictions = any(run.folder.is_file() for run in runs)
    with on_disk(options.file) as path:

        @cache
        def store(tokeniser: Tokeniser) -> Store:
            reading = reading_of(options, tokeniser)
            if has_predictions:  # --first-index is about them
                reading = replace(
                    reading, first_index=None, first_index_if_open=options.first_index
                )
            questions = _questions(path, reading, options)
            return in_memory(track(questions, f"Reading {path.name}"))

        found = [(run, store(run.tokeniser)) for run in runs]
    import_modules(options.imports)
    return found


def _questions(path: Path, reading: Reading, options: Namespace) -> Iterator[Question]:
    try:
        return formats.read(path, reading)
    except formats.UnknownFormat:
        if options.command in ("evaluate", "compare"):
            raise
        return formats.read(path, replace(reading, format="passage"))


def import_modules(modules: Sequence[str]) -> None:
    """Those of `--import`, which register the user's own layers, features or readers."""
    for module in modules:
        _import(module)


def _import(module: str) -> None:
    backend.import_quietly()
    if module.endswith(".py"):
        sys.path.append(str(Path(module).parent))
        module = Path(module).stem
    try:
        import_module(module)
    except (ImportError, TypeError, ValueError) as error:
        raise InputError(f"--import {module}: {error}") from None


def name_of(path: Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


@contextmanager
def on_disk(path: Path) -> Iterator[Path]:
    """The readers go through a file more than once, so a pipe is copied to one."""
    if str(path) != "-" and not path.is_fifo():
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input")
        with (
            copy.open("wb") as out,
            sys.stdin.buffer if str(path) == "-" else path.open("rb") as pipe,
        ):
            shutil.copyfileobj(pipe, out)
        try:
            yield copy
        except InputError as error:
            raise InputError(str(error).replace(str(copy), name_of(path))) from None
