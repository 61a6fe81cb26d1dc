"""A table's JSON as terminal text, Markdown, CSV and LaTeX."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import asdict
from urllib.parse import quote

from tabulate import tabulate

from reproduce.tables import notes
from reproduce.tables.latex import COSTS, costs, latex, number
from reproduce.tables.result import Cell, Result

STYLE = 2  # raise it when a drawn file changes: `check` compares only files of today's style
_CSV = ("row", "column", "status", "accuracy", "value", "n", "low", "high", "seeds", "paper")


def _lines(cell: Cell | None) -> list[str]:
    if cell is None:
        return []
    mark = notes.MARKS.get(cell.comparable, "")
    lines: list[str] = [cell.status]
    if cell.accuracy is not None and cell.interval and cell.by_seed:
        lines = [f"{cell.accuracy:.1f}{mark}", "[{:.1f}, {:.1f}]".format(*cell.interval)]
        if len(cell.by_seed) > 1:
            lines.append(f"seeds {min(cell.by_seed):.1f}–{max(cell.by_seed):.1f}")
    elif cell.value is not None:
        lines = [number(cell.value) + mark]
        lines += ["[{:.2f}, {:.2f}]".format(*cell.interval)] if cell.interval else []
    if test := cell.versus:
        lines.append("{:+.1f} [{:+.1f}, {:+.1f}]".format(test.difference, *test.interval))
    if cell.paper is not None:
        lines.append(f"paper {number(cell.paper)}")
    return lines


def _grid(table: Result, between: str) -> tuple[list[str], list[list[str]]]:
    cells, rows = table.index, []
    for name, label in table.rows.items():
        own = [cells.get((name, column)) for column in table.columns]
        seeds = sorted({len(cell.seeds) for cell in own if cell and cell.seeds})
        ran = {cell.ran for cell in own if cell and cell.ran}
        texts = [_lines(cell) for cell in own]
        if len(ran) == 1:
            label += between + ran.pop()
        for cell, lines in zip(own, texts, strict=True) if ran else ():
            lines += [cell.ran] if cell and cell.ran else []
        if seeds:
            label += f"{between}({' or '.join(map(str, seeds))} seed{'s' * (seeds != [1])})"
        rows.append([label, *map(between.join, texts), *costs(table, name)])
    return ["", *table.columns.values(), *(COSTS if table.costs else ())], rows


def _length_grids(table: Result) -> Iterator[tuple[list[str], list[list[str]]]]:
    for part, bins in (table.lengths or {}).items():
        rows = [["Questions", *(str(one.n) for one in bins)]]
        for row in bins[0].accuracy:
            rows.append([table.rows[row], *(f"{one.accuracy[row]:.1f}" for one in bins)])
        yield [f"{part.capitalize()} tokens", *(one.tokens for one in bins)], rows


def has_picture(table: Result) -> bool:
    return bool(table.lengths or table.example or table.costs)


def title(table: Result) -> str:
    return f"{table.title} (profile={table.profile})"


def terminal(table: Result) -> str:
    grids = [
        tabulate(rows, header, "simple_grid", disable_numparse=True)
        for header, rows in (_grid(table, "\n"), *_length_grids(table))
    ]
    return "\n".join([title(table), *grids, *notes.reading(table), *notes.caveats(table)]) + "\n"


def escape(text: str) -> str:
    return re.sub(r"([\\`*|<>$]|(?<!\w)_|\](?=\())", r"\\\1", text)


def markdown_grid(header: list[str], rows: list[list[str]]) -> str:
    safe = [[escape(text).replace("\n", "<br>") for text in row] for row in (header, *rows)]
    return tabulate(safe[1:], safe[0], "github", disable_numparse=True)


def markdown(table: Result) -> str:
    listed = "\n".join(
        f"- {escape(note)}" for note in (*notes.reading(table), *notes.caveats(table))
    )
    parts = [markdown_grid(*grid) for grid in (_grid(table, "\n"), *_length_grids(table))]
    if has_picture(table):
        parts.append(f"![The figure]({quote(table.experiment)}.png)")
    return "\n\n".join([f"# {escape(title(table))}", *parts, listed]) + "\n"


def comma_separated(table: Result) -> str:
    out = io.StringIO()
    writer = csv.DictWriter(
        out, (*_CSV, "comparable", "reason"), extrasaction="ignore", lineterminator="\n"
    )
    writer.writeheader()
    for cell in table.cells:
        low, high = cell.interval or (None, None)
        row = asdict(cell) | {"low": low, "high": high, "seeds": " ".join(map(str, cell.seeds))}
        # A spreadsheet would run text that starts like a formula.
        formulas = {
            k: f"'{v}" for k, v in row.items() if isinstance(v, str) and re.match("[=+@-]", v)
        }
        writer.writerow(row | formulas)
    return out.getvalue()


FORMATS: dict[str, Callable[[Result], str]] = {
    ".md": markdown,
    ".csv": comma_separated,
    ".tex": latex,
}
