"""A table for a paper: booktabs, a caption, intervals, and notes that print."""

import math
from collections.abc import Iterator
from itertools import accumulate, chain, pairwise

from reproduce.tables import layout, notes
from reproduce.tables.grid import Entry, Grid, grid_of
from reproduce.tables.result import NOT_RUN, Result

_ACROSS = 3  # sets side by side; more go into a further block
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
    | {"†": r"\dag{}", "‡": r"\ddag{}", "–": "--", "²": r"\textsuperscript{2}", "\n": " "}
)


def latex(table: Result) -> str:
    shown = grid_of(table)
    sets, further = range(shown.sets), range(shown.sets, len(shown.columns))
    size = math.ceil(len(sets) / math.ceil(len(sets) / _ACROSS))
    blocks = ([*sets[at : at + size], *further] for at in sets[::size])
    tabulars = ["\n".join(_tabular(shown, places)) for places in blocks]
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
        *map(_escaped, _notes(table, shown)),
        "}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    return text.translate(_ESCAPES)


def _tabular(shown: Grid, places: list[int]) -> Iterator[str]:
    columns = [shown.columns[at] for at in places]
    widths = [1 + column.is_quoted for column in columns]
    yield rf"\begin{{tabular}}{{l{'r' * sum(widths)}}}"
    yield r"\toprule"
    spans = (
        rf"\multicolumn{{{width}}}{{c}}{{{_escaped(column.label)}{_raised(column.mark)}}}"
        for column, width in zip(columns, widths, strict=True)
    )
    yield _row(["", *spans])
    if any(column.is_quoted for column in columns):
        edges = pairwise(accumulate(widths, initial=2))
        yield "".join(rf"\cmidrule(lr){{{start}-{end - 1}}}" for start, end in edges)
        heads = (("Ours", "Paper") if column.is_quoted else ("",) for column in columns)
        yield _row(["", *chain.from_iterable(heads)])
    for heading, rows in shown.groups.items():
        lines = []
        for row in rows:
            texts = []
            for at, column in zip(places, columns, strict=True):
                texts += [_ours(row.entries[at]), *[row.entries[at].paper] * column.is_quoted]
            of_sets = (row.entries[at] for at in places if at < shown.sets)
            if any(entry.figure or entry.paper for entry in of_sets):
                lines.append(_row([_escaped(row.label), *texts]))
        if lines:
            yield r"\midrule"
        if lines and heading:
            yield _row([rf"\multicolumn{{{1 + sum(widths)}}}{{l}}{{\emph{{{_escaped(heading)}}}}}"])
        yield from lines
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


def _row(texts: list[str]) -> str:
    return " & ".join(texts) + r" \\"


def _raised(mark: str) -> str:
    return rf"\textsuperscript{{{_escaped(mark)}}}" if mark else ""


def _ours(entry: Entry) -> str:
    if entry.absent:
        return "--"
    text = rf"\textbf{{{entry.figure}}}" if entry.is_best else _escaped(entry.figure)
    interval = r" {{\tiny ({}--{})}}".format(*entry.interval) if entry.interval else ""
    return text + _raised(entry.mark) + interval


def _notes(table: Result, shown: Grid) -> Iterator[str]:
    yield from notes.reading(table)
    if any(cell.accuracy is not None for cell in table.cells):
        yield "The best on each set is bold, and so is any whose interval overlaps its."
    if any(cell.versus for cell in table.cells):
        yield notes.DIFFERENCES_ARE
    if any(cell.reason == NOT_RUN for cell in table.cells):
        yield "A dash with no other reason given was not run."
    yield from shown.remarks
