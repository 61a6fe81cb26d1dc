"""A table's page: our figure with its interval, and the paper's in the next column."""

import re
from urllib.parse import quote

from tabulate import tabulate

from reproduce.tables import layout, notes
from reproduce.tables.grid import Entry, Grid, grid_of
from reproduce.tables.result import Result


def escape(text: str) -> str:
    return re.sub(r"([\\`*|<>$]|(?<!\w)_|\](?=\())", r"\\\1", text)


def _in_a_cell(text: str) -> str:
    return escape(text).replace("\n", "<br>")


def grid(header: list[str], rows: list[list[str]]) -> str:
    safe = [[*map(_in_a_cell, row)] for row in (header, *rows)]
    return tabulate(safe[1:], safe[0], "github", disable_numparse=True)


def page(table: Result) -> str:
    shown = grid_of(table)
    parts = [f"# {escape(layout.title(table))}", escape(" ".join(notes.reading(table)))]
    parts.append(_figures(shown))
    parts += [grid(*one) for one in layout.length_grids(table)]
    if layout.has_picture(table):
        parts.append(f"![The figure]({quote(table.experiment)}.png)")
    parts.append("\n".join(f"- {escape(remark)}" for remark in shown.remarks))
    if any(cell.versus for cell in table.cells):
        parts += _differences(table)
    return "\n\n".join(filter(None, parts)) + "\n"


def _figures(shown: Grid) -> str:
    header = [""]
    for column in shown.columns:
        header += [column.label + column.mark, *["Paper"] * column.is_quoted]
    lines = []
    for heading, rows in shown.groups.items():
        if heading:
            lines.append([f"**{_in_a_cell(heading)}**", *[""] * (len(header) - 1)])
        for row in rows:
            texts = [row.label]
            for column, entry in zip(shown.columns, row.entries, strict=True):
                texts += [_ours(entry), *[entry.paper] * column.is_quoted]
            lines.append([*map(_in_a_cell, texts)])
    return tabulate(lines, [*map(_in_a_cell, header)], "github", disable_numparse=True)


def _ours(entry: Entry) -> str:
    interval = " ({}–{})".format(*entry.interval) if entry.interval else ""
    return entry.absent or f"{entry.figure}{entry.mark}{interval}"


def _differences(table: Result) -> list[str]:
    return [
        f"## Differences from {escape(table.rows[str(table.versus)])}",
        notes.DIFFERENCES_ARE,
        grid(*layout.differences(table)),
    ]
