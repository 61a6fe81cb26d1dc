"""A table's parts in words: its title, its costs, its differences, and the columns shown."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from statistics import mode

from reproduce.tables.result import Cell, Difference, Result
from reproduce.tables.seed_noise import with_seed_noise

COSTS = ("Parameters", "Minutes")


def number(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def costs(table: Result, row: str) -> list[str]:
    """A row's entries under `COSTS`, in a table that has them."""
    if not table.costs:
        return []
    cost = table.costs.get(row)
    if not cost:
        return [""] * len(COSTS)
    parameters = f"{cost.parameters:,}" if cost.parameters else ""
    return [parameters, f"{cost.minutes:.1f}{unusual_device(table, row)}"]


def unusual_device(table: Result, row: str) -> str:
    """Such as ` (CPU)`, for a row that ran on another kind of device than most did."""
    kinds = device_kinds(table)
    return "" if kinds[row] == mode(kinds.values()) else f" ({kinds[row]})"


def device_kinds(table: Result) -> dict[str, str]:
    """CPU or GPU, by row."""
    return {
        name: " and ".join(sorted({device.partition(" ")[0] for device in cost.devices}))
        for name, cost in (table.costs or {}).items()
    }


def length_grids(table: Result) -> Iterator[tuple[list[str], list[list[str]]]]:
    for part, bins in (table.lengths or {}).items():
        rows = [["Questions", *(str(one.n) for one in bins)]]
        for row in bins[0].accuracy:
            rows.append([table.rows[row], *(f"{one.accuracy[row]:.1f}" for one in bins)])
        yield [f"{part.capitalize()} tokens", *(one.tokens for one in bins)], rows


def has_picture(table: Result) -> bool:
    return bool(table.lengths or table.example or table.costs)


def title(table: Result) -> str:
    return f"{table.title} (profile={table.profile})"


def difference(test: Difference) -> str:
    return "{:+.1f} ({:+.1f}, {:+.1f})".format(test.difference, *test.interval)


def versus(table: Result, cell: Cell) -> str:
    """A cell's difference from the table's reference row."""
    assert cell.versus
    reference = table.index[str(table.versus), cell.column]
    return difference(
        with_seed_noise(cell.versus, [cell, reference], table.seed_spread(cell.column))
    )


def differences(table: Result) -> tuple[list[str], list[list[str]]]:
    """The header and rows of the paired differences from the reference row."""
    compared = {(cell.row, cell.column): versus(table, cell) for cell in table.cells if cell.versus}
    with_differences = {column for _, column in compared}
    every = [name for name in table.columns if name in with_differences]
    columns = [name for name in every if name in (table.compared_on or ())] or every
    rows = []
    for row, label in table.rows.items():
        texts = [compared.get((row, column), "") for column in columns]
        if any(texts):
            rows.append([label, *texts])
    return ["", *(table.columns[name] for name in columns)], rows


def without_empty_columns(table: Result) -> Result:
    """Also without the rows that then have no cell. A table in which nothing ran stays whole."""
    tried = {cell.column for cell in table.cells if cell.status in ("measured", "failed")}
    if not tried:
        return table
    cells = [cell for cell in table.cells if cell.column in tried]
    filled = {cell.row for cell in cells}
    return replace(
        table,
        rows={name: label for name, label in table.rows.items() if name in filled},
        columns={name: label for name, label in table.columns.items() if name in tried},
        cells=cells,
    )


def left_out(table: Result) -> list[str]:
    """A sentence that names the empty columns, if there are any."""
    shown = without_empty_columns(table).columns
    empty = [name for name in table.columns if name not in shown]
    return [f"Nothing was run on {columns_in_words(table, empty, 'or')}."] if empty else []


def in_a_list(items: list[str], word: str = "and") -> str:
    *first, last = items
    return f"{', '.join(first)} {word} {last}" if first else last


def columns_in_words(table: Result, names: Collection[str], word: str = "and") -> str:
    """Their labels. All of the columns that start with one word, such as NE, go by that word."""
    by_first_word = defaultdict(list)
    for name, label in table.columns.items():
        by_first_word[label.partition(" ")[0]].append(name)
    words = []
    for first_word, alike in by_first_word.items():
        named = [name for name in alike if name in names]
        if named == alike and len(alike) > 1:
            words.append(first_word)
        else:
            words += [table.columns[name] for name in named]
    return in_a_list(words, word)
