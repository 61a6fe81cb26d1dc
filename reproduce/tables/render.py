"""A table's JSON as terminal text, Markdown, CSV and LaTeX."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict

from tabulate import tabulate

from reproduce.common.json_files import Json
from reproduce.tables import layout, markdown, notes
from reproduce.tables.grid import Entry, grid_of
from reproduce.tables.latex import latex
from reproduce.tables.result import Result

STYLE = 7  # raise it when a drawn file changes: `check` compares only files of today's style
_CSV = ("row", "column", "status", "accuracy", "value", "n", "low", "high", "seeds", "paper")


def terminal(table: Result) -> str:
    shown = grid_of(table, short=False)
    header = ["", *(column.label + column.mark for column in shown.columns)]
    parts = [layout.title(table)]
    for heading, rows in shown.groups.items():
        lines = [[row.label, *map(_in_lines, row.entries)] for row in rows]
        parts += [heading, _boxed(header, lines)]
    parts += [_boxed(*one) for one in layout.length_grids(table)]
    parts += [*notes.reading(table), *shown.remarks]
    if table.versus in table.rows and any(cell.versus for cell in table.cells):
        parts.append(f"Differences from {table.rows[table.versus]}. {notes.DIFFERENCES_ARE}")
        parts.append(_boxed(*layout.differences(table)))
    return "\n".join(filter(None, parts)) + "\n"


def _boxed(header: list[str], rows: list[list[str]]) -> str:
    return tabulate(rows, header, "simple_grid", disable_numparse=True)


def _in_lines(entry: Entry) -> str:
    lines = [entry.absent or entry.figure + entry.mark]
    if entry.interval:
        lines.append("[{}, {}]".format(*entry.interval))
    if entry.paper:
        lines.append(f"paper {entry.paper}")
    return "\n".join(filter(None, lines))


def comma_separated(table: Result) -> str:
    rows = []
    for cell in table.cells:
        low, high = cell.interval or (None, None)
        seeds = " ".join(map(str, cell.seeds))
        rows.append(asdict(cell) | {"low": low, "high": high, "seeds": seeds})
    return as_csv([*_CSV, "comparable", "reason"], rows)


def as_csv(columns: Sequence[str], rows: Iterable[Json]) -> str:
    out = io.StringIO()
    writer = csv.DictWriter(out, columns, extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _as_text(value) for key, value in row.items()} for row in rows)
    return out.getvalue()


def _as_text(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and re.match("[=+@-]", value) else value


FORMATS: dict[str, Callable[[Result], str]] = {
    ".md": markdown.page,
    ".csv": comma_separated,
    ".tex": latex,
}
