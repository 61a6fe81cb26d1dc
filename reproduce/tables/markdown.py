"""A table's page: our figure with its interval, and the paper's in the next column."""

import re
from urllib.parse import quote

from tabulate import tabulate

from reproduce.tables import layout, notes
from reproduce.tables.layout import Setups, number
from reproduce.tables.result import NOT_RUN, Cell, Result


def escape(text: str) -> str:
    return re.sub(r"([\\`*|<>$]|(?<!\w)_|\](?=\())", r"\\\1", text)


def grid(header: list[str], rows: list[list[str]]) -> str:
    safe = [[escape(text).replace("\n", "<br>") for text in row] for row in (header, *rows)]
    return tabulate(safe[1:], safe[0], "github", disable_numparse=True)


def page(whole: Result) -> str:
    table = layout.without_empty_columns(whole)
    setups = Setups(table)
    parts = [f"# {escape(layout.title(table))}", escape(_introduction(table))]
    parts.append(_figures(table, setups))
    parts += [grid(*one) for one in layout.length_grids(table)]
    if layout.has_picture(table):
        parts.append(f"![The figure]({quote(table.experiment)}.png)")
    remarks = [*setups.legend(), *_spread(table), *layout.left_out(whole), *notes.caveats(table)]
    parts.append("\n".join(f"- {escape(remark)}" for remark in remarks))
    if any(cell.versus for cell in table.cells):
        parts += _differences(table)
    return "\n\n".join(filter(None, parts)) + "\n"


def _introduction(table: Result) -> str:
    sentences = []
    if any(cell.accuracy is not None for cell in table.cells):
        sentences.append(notes.accuracy_is(table))
    if any(cell.paper is not None for cell in table.cells):
        sentences.append("The figures under Paper are quoted.")
    return " ".join(sentences)


def _figures(table: Result, setups: Setups) -> str:
    index = table.index
    quoted = {cell.column for cell in table.cells if cell.paper is not None}
    header = ["", "Setup"] if setups.need_a_column else [""]
    for column, label in table.columns.items():
        header += [label, "Paper"] if column in quoted else [label]
    rows = []
    for row, label in table.rows.items():
        texts = [label, setups.of_row(row)] if setups.need_a_column else [label]
        for column in table.columns:
            cell = index.get((row, column))
            texts.append(_ours(table, cell) if cell else "")
            if column in quoted:
                texts.append(number(cell.paper) if cell and cell.paper is not None else "")
        rows.append([*texts, *layout.costs(table, row)])
    return grid([*header, *(layout.COSTS if table.costs else ())], rows)


def _ours(table: Result, cell: Cell) -> str:
    mark = notes.mark(table, cell)
    if cell.accuracy is not None and cell.interval:
        return "{:.1f}{} ({:.1f}–{:.1f})".format(cell.accuracy, mark, *cell.interval)
    if cell.value is not None:
        interval = " ({:.2f}–{:.2f})".format(*cell.interval) if cell.interval else ""
        return f"{number(cell.value)}{mark}{interval}"
    if cell.status == "quoted":
        return ""
    return "not run" if cell.reason == NOT_RUN else cell.status


def _spread(table: Result) -> list[str]:
    ranges = [max(cell.by_seed) - min(cell.by_seed) for cell in table.cells if cell.by_seed]
    if not any(ranges):
        return []
    return [f"The seeds of a cell differ by up to {max(ranges):.1f} points."]


def _differences(table: Result) -> list[str]:
    return [
        f"## Differences from {escape(table.rows[str(table.versus)])}",
        notes.DIFFERENCES_ARE,
        grid(*layout.differences(table)),
    ]
