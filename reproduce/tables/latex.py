"""A table for a paper: booktabs, a caption, one number a cell, and notes that print."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from reproduce.tables import notes
from reproduce.tables.result import NOT_RUN, Cell, Result

COSTS = ("Parameters", "Minutes")
_ACROSS = 5  # sets side by side; more go into a further block
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {"†": r"\dag{}", "‡": r"\ddag{}", "–": "--", "²": r"\textsuperscript{2}", "\n": " "}
)


def number(value: float) -> str:
    return f"{value:,.2f}".rstrip("0").rstrip(".")


def costs(table: Result, row: str) -> list[str]:
    """A row's entries under `COSTS`, in a table that has them."""
    if not table.costs:
        return []
    cost = table.costs.get(row)
    if not cost:
        return [""] * len(COSTS)
    return [f"{cost.parameters:,}" if cost.parameters else "", f"{cost.minutes:.1f}"]


def latex(table: Result) -> str:
    measured = {cell.column for cell in table.cells if cell.status == "measured"}
    columns = [column for column in table.columns if column in (measured or table.columns)]
    shown = [cell for cell in table.cells if cell.column in columns]
    table = replace(table, columns={name: table.columns[name] for name in columns}, cells=shown)
    blocks = math.ceil(len(columns) / _ACROSS)
    size = math.ceil(len(columns) / blocks)
    tabulars = (
        "\n".join(_tabular(table, columns[at : at + size])) for at in range(0, len(columns), size)
    )
    caption = f"{table.title} (profile={table.profile})."
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table*}[tp]",
        r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\caption{{{_escaped(caption)}}}",
        r"\smallskip",
        "\n\\par\\medskip\n".join(tabulars),
        r"\par\smallskip",
        r"\parbox{\linewidth}{\scriptsize\raggedright",
        *map(_escaped, _notes(table)),
        "}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def _tabular(table: Result, columns: list[str]) -> Iterator[str]:
    quoted = {cell.column for cell in table.cells if cell.paper is not None}
    widths = [2 if column in quoted else 1 for column in columns]
    starts = [2 + sum(widths[:at]) for at in range(len(widths))]
    more = COSTS if table.costs else ()
    yield rf"\begin{{tabular}}{{l{'r' * (sum(widths) + len(more))}}}"
    yield r"\toprule"
    spans = (
        rf"\multicolumn{{{w}}}{{c}}{{{_escaped(table.columns[c])}}}"
        for c, w in zip(columns, widths, strict=True)
    )
    yield _row(["", *spans])
    yield "".join(rf"\cmidrule(lr){{{a}-{a + w - 1}}}" for a, w in zip(starts, widths, strict=True))
    yield _row(["", *(head for width in widths for head in ("Ours", "Paper")[:width]), *more])
    yield r"\midrule"
    index = table.index
    for row, label in table.rows.items():
        texts = []
        for column in columns:
            cell = index.get((row, column))
            texts.append(_ours(cell, _best(table, column)) if cell else "")
            if column in quoted:
                texts.append(_quoted(cell.paper, table.kind) if cell else "")
        if any(texts):
            yield _row([_escaped(label), *texts, *costs(table, row)])
    yield r"\bottomrule"
    yield r"\end{tabular}"


def _best(table: Result, column: str) -> float | None:
    accuracies = [cell.accuracy for cell in table.cells if cell.column == column]
    return max((round(one, 1) for one in accuracies if one is not None), default=None)


def _quoted(figure: float | None, kind: str) -> str:
    if figure is None:
        return ""
    return f"{figure:.1f}" if kind == "accuracy" and figure == round(figure, 1) else number(figure)


def _row(texts: list[str]) -> str:
    return " & ".join(texts) + r" \\"


def _ours(cell: Cell, best: float | None) -> str:
    if cell.accuracy is not None:
        text = f"{cell.accuracy:.1f}"
        text = rf"\textbf{{{text}}}" if round(cell.accuracy, 1) == best else text
    elif cell.value is not None:
        text = number(cell.value)
    else:
        return "" if cell.status == "quoted" else "--"
    mark = notes.MARKS.get(cell.comparable)
    return rf"{text}\rlap{{\textsuperscript{{{_escaped(mark)}}}}}" if mark else text


def _notes(table: Result) -> Iterator[str]:
    yield "Figures under Paper are quoted."
    if any(cell.accuracy is not None for cell in table.cells):
        yield "Accuracy in percent, mean over seeds; our best on each set is in bold."
    if any(cell.reason == NOT_RUN for cell in table.cells):
        yield "A dash with no other reason given was not run."
    ran = defaultdict(list)
    for cell in table.cells:
        if cell.ran:
            seeds = f"{len(cell.seeds)} seeds" if len(cell.seeds) > 1 else f"{len(cell.seeds)} seed"
            ran[f"{cell.ran}, {seeds}"].append(cell)
    for what, cells in ran.items():
        yield f"Ran ({notes.scope(table, cells)}): {what}."
    yield from notes.caveats(table, settings=False)
