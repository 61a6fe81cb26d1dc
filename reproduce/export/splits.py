"""A dataset's splits as JSON Lines or Parquet, which read back as the very same questions."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from reproduce.common import writing
from reproduce.common.json_files import Json
from reproduce.common.progress import track
from reproduce.datasets.formats import verbatim
from reproduce.datasets.token_store import Store

_ROW_GROUP = 2000  # questions in memory at a time


def export(store: Store, split: str, path: Path) -> None:
    """The suffix of `path` chooses the format."""
    rows = track(_rows(store, split), f"Writing {path.name}", len(store))
    with writing.replacing(path) as scratch:
        if path.suffix == ".parquet":
            _write_parquet(rows, scratch)
        else:
            _write_json_lines(rows, scratch)


def _rows(store: Store, split: str) -> Iterator[Json]:
    """An id holds the digest of the whole split, so it can never match another set's question."""
    for number, question in enumerate(store.questions(), 1):
        yield verbatim.row_of(question, f"{split}-{store.digest[:8]}-{number}")


def _write_json_lines(rows: Iterator[Json], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        for row in rows:
            given = {name: value for name, value in row.items() if value is not None}
            file.write(json.dumps(given, ensure_ascii=False) + "\n")


def _write_parquet(rows: Iterator[Json], path: Path) -> None:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    types = {str: pyarrow.string(), bool: pyarrow.bool_(), list: pyarrow.list_(pyarrow.string())}
    schema = pyarrow.schema({name: types[kind] for name, kind in verbatim.FIELDS.items()})
    with ParquetWriter(path, schema) as writer:
        while group := list(islice(rows, _ROW_GROUP)):
            writer.write_table(pyarrow.Table.from_pylist(group, schema))
