"""A table's JSON as terminal text, Markdown, CSV and LaTeX."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict

from tabulate import tabulate

from reproduce.common.json_files import Json
from reproduce.tables import layout, markdown, notes
from reproduce.tables.latex import latex
from reproduce.tables.layout import COSTS, costs, number
from reproduce.tables.result import NOT_RUN, Cell, Result

STYLE = 6  # raise it when a drawn file changes: `check` compares only files of today's style
_CSV = ("row", "column", "status", "accuracy", "value", "n", "low", "high", "seeds", "paper")


def _lines(table: Result, cell: Cell | None) -> list[str]:
    if cell is None:
        return []
    mark = notes.mark(table, cell)
    lines: list[str] = ["not run" if cell.reason == NOT_RUN else cell.status]
    if cell.accuracy is not None and cell.interval and cell.by_seed:
        lines = [f"{cell.accuracy:.1f}{mark}", "[{:.1f}, {:.1f}]".format(*cell.interval)]
        if len(cell.by_seed) > 1:
            lines.append(f"seeds {min(cell.by_seed):.1f}–{max(cell.by_seed):.1f}")
    elif cell.value is not None:
        lines = [number(cell.value) + mark]
        if cell.interval:
            lines.append("[{:.2f}, {:.2f}]".format(*cell.interval))
    if cell.versus:
        lines.append(layout.versus(table, cell))
    if cell.paper is not None:
        lines.append(f"paper {number(cell.paper)}")
    return lines


def _grid(table: Result) -> tuple[list[str], list[list[str]]]:
    header = ["", *table.columns.values(), *(COSTS if table.costs else ())]
    return header, [_row(table, name) for name in table.rows]


def _row(table: Result, name: str) -> list[str]:
    """What ran stands under the label if all the row's cells share it, and else in each cell."""
    index = table.index
    cells = [index.get((name, column)) for column in table.columns]
    ran = {cell.ran for cell in cells if cell and cell.ran}
    label = [table.rows[name], *ran] if len(ran) == 1 else [table.rows[name]]
    seeds = sorted({len(cell.seeds) for cell in cells if cell and cell.seeds})
    if seeds:
        label.append("(1 seed)" if seeds == [1] else f"({' or '.join(map(str, seeds))} seeds)")
    texts = []
    for cell in cells:
        lines = _lines(table, cell)
        if len(ran) > 1 and cell and cell.ran:
            lines.append(cell.ran)
        texts.append("\n".join(lines))
    return ["\n".join(label), *texts, *costs(table, name)]


def terminal(table: Result) -> str:
    grids = [
        tabulate(rows, header, "simple_grid", disable_numparse=True)
        for header, rows in (_grid(table), *layout.length_grids(table))
    ]
    return "\n".join([layout.title(table), *grids, *_reading(table), *notes.caveats(table)]) + "\n"


def _reading(table: Result) -> list[str]:
    found = []
    if table.is_beside_a_paper:
        found.append("Figures marked 'paper' are quoted; the others are our own.")
    if any(cell.accuracy is not None for cell in table.cells):
        found.append(notes.accuracy_is(table))
    if table.versus:
        found.append(f"A signed figure is the paired difference from {table.rows[table.versus]}.")
        if any(cell.ran and cell.row != table.versus and not cell.versus for cell in table.cells):
            found.append("Only rows that had as much training get one.")
    return found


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
