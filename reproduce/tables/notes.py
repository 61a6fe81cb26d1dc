"""What stands under a table: how to read it, why cells are empty, and what differs."""

from collections import Counter, defaultdict
from dataclasses import replace

from reproduce.tables.layout import columns_in_words
from reproduce.tables.result import NOT_RUN, Cell, Result

_MARKS: dict[str | None, str] = {"same_test": "†", "no": "‡"}
_LEGEND = {
    "†": "† This has the paper's evaluation file, but other training data or settings.",
    "‡": "‡ This is not the paper's data or setting, so it is not comparable with its figure.",
}
DIFFERENCES_ARE = "Rows with as much training are paired. The 95% intervals allow for seeds."
_EVERY_CELL = "every cell"
_MOST_NAMED = 6  # rows in one note


def mark(table: Result, cell: Cell) -> str:
    return _MARKS.get(cell.comparable, "") if table.is_beside_a_paper else ""


def reading(table: Result) -> list[str]:
    sentences = []
    if any(cell.accuracy is not None for cell in table.cells):
        drawn = "stretches of text" if any(one.by_stretches for one in table.cells) else "passages"
        sentences.append(
            f"Accuracy is in percent, as a mean over seeds, with its 95% interval over {drawn}."
        )
    if any(cell.paper is not None for cell in table.cells):
        sentences.append("The paper's figures are quoted.")
    return sentences


def caveats(table: Result) -> list[str]:
    """Differences in data and method are spelled out. Those in settings are left to the JSON."""
    marks = {mark(table, cell) for cell in table.cells}
    found = [text for one, text in _LEGEND.items() if one in marks] + table.notes
    for label, count in zip(table.rows.values(), table.alone_right or (), strict=False):
        found.append(f"Questions that only {label} gets right: {count}.")
    if table.costs:
        devices = Counter(device for cost in table.costs.values() for device in cost.devices)
        usual, *others = (device for device, _ in devices.most_common())
        found.append(
            "Parameters are those that were trained. Minutes are the wall-clock time of training "
            f"and its validations, {'mostly ' if others else ''}on {usual}."
        )
    return [*found, *_reasons(table), *(_differences(table) if table.is_beside_a_paper else ())]


def _reasons(table: Result) -> list[str]:
    groups = defaultdict(list)
    for cell in table.cells:
        if cell.reason and cell.reason != NOT_RUN:
            groups[cell.status, cell.reason].append(cell)
    return [
        f"{status.capitalize()} ({scope(table, cells)}): {reason}"
        for (status, reason), cells in groups.items()
    ]


def _differences(table: Result) -> list[str]:
    groups = defaultdict(list)
    for cell in table.cells:
        of_settings = [*map(str, cell.changed or ())]
        for difference in cell.differences or ():
            if difference not in of_settings:
                groups[difference].append(cell)
    by_scope = defaultdict(list)
    measured = replace(table, cells=[cell for cell in table.cells if cell.status == "measured"])
    for difference, cells in groups.items():
        by_scope[scope(measured, cells)].append(difference)
    found = []
    for where, texts in by_scope.items():
        lead = "Unlike the paper" if where == _EVERY_CELL else f"Unlike the paper, for {where}"
        found.append(f"{lead}: {'; '.join(texts)}.")
    if any(cell.changed for cell in table.cells):
        found.append(f"Settings differ too. {table.experiment}.json lists them.")
    return found


def scope(table: Result, group: list[Cell]) -> str:
    """Name the rows and columns of some cells, briefly."""
    columns_of: dict[str, set[str]] = defaultdict(set)
    for cell in group:
        columns_of[cell.row].add(cell.column)
    columns = {cell.column for cell in group}
    spanned = [
        cell
        for cell in table.cells
        if cell.status != "quoted" and cell.row in columns_of and cell.column in columns
    ]
    if len(spanned) == len(group):
        return _block(table, group)
    if len(columns_of) > _MOST_NAMED and 2 * len(group) > len(table.cells):
        return "most cells"
    blocks: dict[frozenset[str], list[Cell]] = defaultdict(list)
    for cell in group:
        blocks[frozenset(columns_of[cell.row])].append(cell)
    return " and ".join(_block(table, cells) for cells in blocks.values())


def _block(table: Result, group: list[Cell]) -> str:
    run = [cell for cell in table.cells if cell.status != "quoted"]
    rows, columns = {cell.row for cell in group}, {cell.column for cell in group}
    parts = []
    in_its_columns = {cell.row for cell in run if cell.column in columns}
    if rows != in_its_columns or _is_diagonal(run):
        is_every_trained = rows == {cell.row for cell in run if cell.seeds}
        labels = (label for key, label in table.rows.items() if key in rows)
        parts.append("trained readers" if is_every_trained else " / ".join(labels))
    if columns != {cell.column for cell in run if cell.row in rows and cell.status == "measured"}:
        parts.append(columns_in_words(table, columns))
    return " on ".join(parts) or _EVERY_CELL


def _is_diagonal(cells: list[Cell]) -> bool:
    """Several rows, each with a column of its own: neither then tells the other."""
    return (
        len({cell.row for cell in cells}) == len({cell.column for cell in cells}) == len(cells) > 1
    )
