"""A table for a paper: booktabs, a caption, intervals, and notes that print."""

import math
from collections.abc import Iterator

from reproduce.tables import layout, notes
from reproduce.tables.layout import COSTS, Setups, costs, number
from reproduce.tables.result import NOT_RUN, Cell, Result

_ACROSS = 3  # sets side by side; more go into a further block
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {"†": r"\dag{}", "‡": r"\ddag{}", "–": "--", "²": r"\textsuperscript{2}", "\n": " "}
)


def latex(whole: Result) -> str:
    table = layout.without_empty_columns(whole)
    columns, setups = list(table.columns), Setups(table)
    blocks = math.ceil(len(columns) / _ACROSS)
    size = math.ceil(len(columns) / blocks)
    tabulars = [
        "\n".join(_tabular(table, columns[at : at + size], setups))
        for at in range(0, len(columns), size)
    ]
    if any(cell.versus for cell in table.cells):
        tabulars.append("\n".join(_differences(table)))
    caption = f"{layout.title(table)}."
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table*}[tp]",
        r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
        rf"\caption{{{_escaped(caption)}}}",
        r"\smallskip",
        "\n\\par\\medskip\n".join(tabulars),
        r"\par\smallskip",
        r"\parbox{\linewidth}{\scriptsize\raggedright",
        *map(_escaped, _notes(whole, setups)),
        "}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def _tabular(table: Result, columns: list[str], setups: Setups) -> Iterator[str]:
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
    if table.is_beside_a_paper:
        yield _row(["", *spans])
        yield "".join(
            rf"\cmidrule(lr){{{a}-{a + w - 1}}}" for a, w in zip(starts, widths, strict=True)
        )
        yield _row(["", *(head for width in widths for head in ("Ours", "Paper")[:width]), *more])
    else:
        yield _row(["", *spans, *more])
    yield r"\midrule"
    index = table.index
    for row, label in table.rows.items():
        texts = []
        for column in columns:
            cell = index.get((row, column))
            texts.append(_ours(table, cell, _best(table, column)) if cell else "")
            if column in quoted:
                texts.append(_quoted(cell.paper, table.kind) if cell else "")
        if any(text not in ("", "--") for text in texts):
            letters = setups.of_row(row) if setups.need_a_column else ""
            name = f"{label} ({letters})" if letters else label
            yield _row([_escaped(name), *texts, *costs(table, row)])
    yield r"\bottomrule"
    yield r"\end{tabular}"


def _differences(table: Result) -> Iterator[str]:
    (_, *columns), rows = layout.differences(table)
    yield rf"\begin{{tabular}}{{l{'r' * len(columns)}}}"
    yield r"\toprule"
    yield _row([*map(_escaped, [f"Difference from {table.rows[str(table.versus)]}", *columns])])
    yield r"\midrule"
    for label, *texts in rows:
        in_maths = (f"${text}$".replace(" (", r"\ (") if text else "" for text in texts)
        yield _row([_escaped(label), *in_maths])
    yield r"\bottomrule"
    yield r"\end{tabular}"


def _best(table: Result, column: str) -> Cell | None:
    scored = [cell for cell in table.cells if cell.column == column and cell.accuracy is not None]
    return max(scored, key=lambda cell: cell.accuracy or 0, default=None)


def _quoted(figure: float | None, kind: str) -> str:
    if figure is None:
        return ""
    return f"{figure:.1f}" if kind == "accuracy" and figure == round(figure, 1) else number(figure)


def _row(texts: list[str]) -> str:
    return " & ".join(texts) + r" \\"


def _ours(table: Result, cell: Cell, best: Cell | None) -> str:
    if cell.accuracy is not None:
        text = f"{cell.accuracy:.1f}"
        if cell.interval and best and best.interval and cell.interval[1] >= best.interval[0]:
            text = rf"\textbf{{{text}}}"
    elif cell.value is not None:
        text = number(cell.value)
    else:
        return "" if cell.status == "quoted" else "--"
    if mark := notes.mark(table, cell):
        text += rf"\textsuperscript{{{_escaped(mark)}}}"
    if cell.interval:
        digits = 1 if cell.accuracy is not None else 2
        low, high = (f"{end:.{digits}f}" for end in cell.interval)
        text += rf" {{\tiny ({low}--{high})}}"
    return text


def _notes(whole: Result, setups: Setups) -> Iterator[str]:
    table = layout.without_empty_columns(whole)
    if table.is_beside_a_paper:
        yield "Figures under Paper are quoted."
    if any(cell.accuracy is not None for cell in table.cells):
        yield notes.accuracy_is(table)
        yield "The best on each set is bold, and so is any whose interval overlaps its."
    if any(cell.versus for cell in table.cells):
        yield notes.DIFFERENCES_ARE
    if any(cell.reason == NOT_RUN for cell in table.cells):
        yield "A dash with no other reason given was not run."
    yield from [*setups.legend(), *layout.left_out(whole), *notes.caveats(table)]
