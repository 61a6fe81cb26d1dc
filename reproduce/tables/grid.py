"""What a printed table holds. The terminal, Markdown and LaTeX each write this one grid."""

from collections import defaultdict
from dataclasses import dataclass

from reproduce.tables import layout, notes
from reproduce.tables.layout import number
from reproduce.tables.result import NOT_RUN, Cell, Result

_WITHOUT_TRAINING = "Without training"


@dataclass(frozen=True)
class Entry:
    """One cell, as text."""

    figure: str = ""
    interval: tuple[str, str] | None = None
    mark: str = ""  # unless its column has it
    is_best: bool = False  # of its column, or its interval overlaps the best one's
    absent: str = ""  # in place of a figure: not run, missing or failed
    paper: str = ""


@dataclass(frozen=True)
class Column:
    label: str
    mark: str = ""  # that all its figures share
    is_quoted: bool = False  # whether the paper has a figure in it


@dataclass(frozen=True)
class Row:
    label: str
    entries: list[Entry]


@dataclass(frozen=True)
class Grid:
    """Rows are grouped by what ran. One whose cells differ in that stands in several groups."""

    columns: list[Column]
    sets: int  # so many columns come first, and any others are about a whole row
    groups: dict[str, list[Row]]  # by heading, which is empty where one is not needed
    remarks: list[str]


def grid_of(whole: Result, short: bool = True) -> Grid:
    """A `short` one leaves out the columns in which nothing ran, and the reasons for that."""
    table = layout.without_empty_columns(whole) if short else whole
    columns = {name: _column(table, name) for name in table.columns}
    groups = _grouped(table)
    seeds = {_seeds(cell) for cell in table.cells if cell.seeds}
    further = ["Seeds"] * (len(seeds) > 1) + list(layout.COSTS if table.costs else ())

    def row_of(name: str, cells: list[Cell]) -> Row:
        by_column = {cell.column: _entry(table, cell, columns[cell.column]) for cell in cells}
        texts = layout.costs(table, name)
        if len(seeds) > 1:
            texts = [" or ".join(sorted({_seeds(cell) for cell in cells if cell.seeds})), *texts]
        entries = [by_column.get(column, Entry()) for column in columns]
        return Row(table.rows[name], [*entries, *map(Entry, texts)])

    rows = {ran: [row_of(*one) for one in group.items()] for ran, group in groups.items()}
    setups = {cell.ran for cell in table.cells if cell.ran}
    shared = list(setups) if len(setups) == 1 else []
    if len(seeds) == 1:
        (count,) = seeds
        shared = [*shared, "1 seed" if count == "1" else f"{count} seeds"]
    remarks = [f"Setup: {', '.join(shared)}."] if shared else []
    remarks += [*_spread(table), *(layout.left_out(whole) if short else ()), *notes.caveats(table)]
    return Grid([*columns.values(), *map(Column, further)], len(columns), rows, remarks)


def _grouped(table: Result) -> dict[str, dict[str, list[Cell]]]:
    """By heading, and then by row. A cell in which nothing ran goes with its row's first."""
    has_headings = len({cell.ran for cell in table.cells if cell.ran}) > 1
    groups: dict[str, dict[str, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for row in table.rows:
        cells = [cell for cell in table.cells if cell.row == row]
        first = next((cell.ran for cell in cells if cell.ran), None)
        is_measured = any(cell.status == "measured" for cell in cells)
        for cell in cells:
            heading = cell.ran or first or (_WITHOUT_TRAINING if is_measured else "Not run here")
            groups[heading if has_headings else ""][row].append(cell)
    return groups


def _seeds(cell: Cell) -> str:
    return str(len(cell.seeds))


def _column(table: Result, name: str) -> Column:
    cells = [cell for cell in table.cells if cell.column == name]
    marks = {notes.mark(table, cell) for cell in cells if cell.status == "measured"}
    is_quoted = any(cell.paper is not None for cell in cells)
    return Column(table.columns[name], marks.pop() if len(marks) == 1 else "", is_quoted)


def _entry(table: Result, cell: Cell, column: Column) -> Entry:
    paper = _quoted(cell.paper, table.kind)
    if cell.accuracy is None and cell.value is None:
        absent = "not run" if cell.reason == NOT_RUN else cell.status
        return Entry(absent="" if cell.status == "quoted" else absent, paper=paper)
    if cell.value is not None:
        figure, digits = number(cell.value), 2
    else:
        figure, digits = f"{cell.accuracy:.1f}", 1
    interval = None
    if cell.interval:
        low, high = cell.interval
        interval = f"{low:.{digits}f}", f"{high:.{digits}f}"
    mark = "" if column.mark else notes.mark(table, cell)
    return Entry(figure, interval, mark, _is_best(table, cell), paper=paper)


def _quoted(figure: float | None, kind: str) -> str:
    if figure is None:
        return ""
    return f"{figure:.1f}" if kind == "accuracy" and figure == round(figure, 1) else number(figure)


def _is_best(table: Result, cell: Cell) -> bool:
    if cell.accuracy is None or not cell.interval:
        return False
    rivals = (other for other in table.cells if other.column == cell.column)
    best = max(rivals, key=lambda other: other.accuracy or 0)
    return bool(best.interval and cell.interval[1] >= best.interval[0])


def _spread(table: Result) -> list[str]:
    ranges = [max(cell.by_seed) - min(cell.by_seed) for cell in table.cells if cell.by_seed]
    if not any(ranges):
        return []
    return [f"The seeds of a cell differ by up to {max(ranges):.1f} points."]
