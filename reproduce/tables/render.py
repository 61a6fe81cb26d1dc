"""A table's JSON as terminal text, Markdown, CSV and LaTeX."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from urllib.parse import quote

from tabulate import tabulate

from reproduce.common.json_files import Json
from reproduce.tables import notes
from reproduce.tables.latex import COSTS, costs, latex, number
from reproduce.tables.result import NOT_RUN, Cell, Result

STYLE = 3  # raise it when a drawn file changes: `check` compares only files of today's style
_CSV = ("row", "column", "status", "accuracy", "value", "n", "low", "high", "seeds", "paper")


def _lines(cell: Cell | None) -> list[str]:
    if cell is None:
        return []
    mark = notes.MARKS.get(cell.comparable, "")
    lines: list[str] = ["not run" if cell.reason == NOT_RUN else cell.status]
    if cell.accuracy is not None and cell.interval and cell.by_seed:
        lines = [f"{cell.accuracy:.1f}{mark}", "[{:.1f}, {:.1f}]".format(*cell.interval)]
        if len(cell.by_seed) > 1:
            lines.append(f"seeds {min(cell.by_seed):.1f}–{max(cell.by_seed):.1f}")
    elif cell.value is not None:
        lines = [number(cell.value) + mark]
        if cell.interval:
            lines.append("[{:.2f}, {:.2f}]".format(*cell.interval))
    if test := cell.versus:
        lines.append("{:+.1f} [{:+.1f}, {:+.1f}]".format(test.difference, *test.interval))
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
        lines = _lines(cell)
        if len(ran) > 1 and cell and cell.ran:
            lines.append(cell.ran)
        texts.append("\n".join(lines))
    return ["\n".join(label), *texts, *costs(table, name)]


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
        for header, rows in (_grid(table), *_length_grids(table))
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
    parts = [markdown_grid(*grid) for grid in (_grid(table), *_length_grids(table))]
    if has_picture(table):
        parts.append(f"![The figure]({quote(table.experiment)}.png)")
    return "\n\n".join([f"# {escape(title(table))}", *parts, listed]) + "\n"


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
    ".md": markdown,
    ".csv": comma_separated,
    ".tex": latex,
}
