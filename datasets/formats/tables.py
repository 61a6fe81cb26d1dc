"""CSV and TSV: rows under a header."""

import csv
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from reproduce.common import text_files
from reproduce.common.errors import InputError, at_line
from reproduce.datasets.formats import columns
from reproduce.datasets.formats.reading import Reading, Rows

_DELIMITERS = "\t,;"
_TITLE_LINES = 10  # that may stand above the header
IsHeader = Callable[[Sequence[str]], bool]


def header_in(lines: Sequence[str], is_header: IsHeader) -> tuple[int, str] | None:
    """Which of a file's first lines names its fields, and with what between them."""
    for at, line in enumerate(lines[:_TITLE_LINES]):
        for delimiter in sorted(_DELIMITERS, key=lambda one: one not in line):
            if is_header([name.strip('" ') for name in line[:2000].split(delimiter)]):
                return at, delimiter
    return None


def rows(path: Path, reading: Reading, is_header: IsHeader | None = None) -> Rows:
    numbers, head = zip(*text_files.head(path, reading.encoding), strict=True)
    header = header_in(head, is_header or partial(columns.is_header, columns=reading.columns))
    at, delimiter = header or (0, max(_DELIMITERS, key=head[0].count))
    cut = partial(_cells, path, reading.encoding, numbers[at], delimiter)
    # A spreadsheet quotes a TSV's cells. In one that a script wrote, quotes are plain text.
    is_quoted = delimiter != "\t" or _are_sound(cut(quoted=True))
    lines = cut(quoted=is_quoted)
    _, names = next(lines)
    for name in names:
        if name and names.count(name) > 1:
            raise at_line(path, numbers[at], f"two columns are called '{name}'")

    def named(cells: list[str]) -> dict[str, str | None]:
        has_more = any(cell.strip() for cell in cells[len(names) :])
        # Editors strip a line's last tabs, so a TSV's row may be short.
        has_fewer = len(cells) < len(names) and delimiter != "\t"
        if has_more or has_fewer:
            raise ValueError(f"the row has {len(cells)} cells, and the header {len(names)}")
        return dict.fromkeys(names) | dict(zip(names, map(str.strip, cells), strict=False))

    for number, cells in lines:
        if any(cell.strip() for cell in cells) and cells != names:
            yield number, partial(named, cells)


def _cells(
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


def _are_sound(lines: Iterator[tuple[int, list[str]]]) -> bool:
    try:
        return len({len(cells) for _, cells in lines if any(cells)}) == 1
    except InputError:
        return False
