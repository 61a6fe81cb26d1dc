"""CSV, TSV and Parquet: a question in each row, under a header."""

import csv
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from reproduce.common import archives, text_files
from reproduce.common.errors import InputError, at_line
from reproduce.datasets.formats.fields import Fields, is_header
from reproduce.datasets.formats.reading import Reading
from reproduce.datasets.question import Question

_DELIMITERS = "\t,;"
_TITLE_LINES = 10  # that may stand above the header


def header_in(lines: list[str], columns: Mapping[str, str]) -> tuple[int, str] | None:
    """Which of a file's first lines names its fields, and with what between them."""
    for at, line in enumerate(lines[:_TITLE_LINES]):
        for delimiter in _DELIMITERS:
            if is_header([name.strip('"') for name in line[:2000].split(delimiter)], columns):
                return at, delimiter
    return None


def read(path: Path, reading: Reading) -> Iterator[Question]:
    numbers, head = zip(*text_files.head(path, reading.encoding), strict=True)
    at, delimiter = header_in(list(head), reading.columns) or (
        0,
        max(_DELIMITERS, key=head[0].count),
    )
    rows = partial(_rows, path, reading.encoding, numbers[at], delimiter)
    # A spreadsheet quotes a TSV's cells. In one that a script wrote, quotes are plain text.
    quoted = delimiter != "\t" or _are_sound(rows(True))
    fields, every = Fields(path, reading.columns), rows(quoted)
    _, names = next(every)
    for name in filter(None, (name for name in names if names.count(name) > 1)):
        raise at_line(path, numbers[at], f"two columns are called '{name}'")

    def parse(cells: list[str]) -> Question:
        if any(map(str.strip, cells[len(names) :])) or (
            delimiter != "\t" and len(cells) < len(names)
        ):
            raise ValueError(f"the row has {len(cells)} cells, and the header {len(names)}")
        return fields.question(
            dict.fromkeys(names) | dict(zip(names, map(str.strip, cells), strict=False))
        )

    for number, cells in every:
        if any(map(str.strip, cells)) and cells != names:
            yield from reading.question(path, number, partial(parse, cells))


def _rows(
    path: Path, encoding: str, start: int, delimiter: str, quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), text_files.LONGEST_LINE))
    lines = (line for number, line in text_files.whole_lines(path, encoding) if number >= start)
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(
        lines, delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=True
    )
    number = start
    try:
        for cells in reader:
            yield number, cells
            number = start + reader.line_num
    except csv.Error as error:
        raise at_line(path, number, f"the row's quotes do not match ({error})") from None


def _are_sound(rows: Iterator[tuple[int, list[str]]]) -> bool:
    try:
        return len({len(cells) for _, cells in rows if any(cells)}) == 1
    except InputError:
        return False


def read_parquet(path: Path, reading: Reading) -> Iterator[Question]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    fields = Fields(path, reading.columns)
    try:
        with archives.open_binary(path) as stream:
            rows = (
                row for batch in ParquetFile(stream).iter_batches(256) for row in batch.to_pylist()
            )
            for number, row in enumerate(rows, 1):
                yield from reading.question(path, f"row {number}", partial(fields.question, row))
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{path} is not a sound Parquet file ({error}).") from None
