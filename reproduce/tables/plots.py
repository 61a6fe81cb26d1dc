"""The pictures of the results page. Importing matplotlib is slow, so import this when needed."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib import color_sequences, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from reproduce.common.writing import replacing
from reproduce.readers.info import Record
from reproduce.tables.layout import device_kinds
from reproduce.tables.result import Cell, Key, Result

_COLOURS = color_sequences["tab20"][::2] + color_sequences["tab20"][1::2]
_LEGEND_LINE = 0.22  # inches
_plain_text = rc_context({"text.parse_math": False})  # a user's label may hold dollar signs


def _save(picture: Figure, path: Path) -> None:
    with replacing(path) as scratch:
        picture.savefig(scratch, dpi=100, metadata={"Software": None})


@_plain_text
def figure(table: Result, path: Path) -> None:
    _save((_lengths if table.lengths else _costs if table.costs else _support)(table), path)


def _costs(table: Result) -> Figure:
    """Accuracy on the last set, against the time of training. Each kind of device has its panel."""
    assert table.costs
    column = next(c.column for c in reversed(table.cells) if c.accuracy is not None)
    cells = [c for c in table.cells if c.column == column and c.row in table.costs and c.interval]
    cells.sort(key=lambda cell: -(cell.accuracy or 0))
    kinds = device_kinds(table)
    counts = Counter(kinds[cell.row] for cell in cells)
    picture = Figure((11, 6), layout="constrained")
    widths = [count + 4 for count in counts.values()]
    (row,) = picture.subplots(1, len(counts), sharey=True, squeeze=False, width_ratios=widths)
    panels = dict(zip(counts, row, strict=True))
    points: dict[str, dict[int, tuple[float, float]]] = defaultdict(dict)  # by kind, then rank
    marks = []
    for rank, cell in enumerate(cells, 1):
        axes, colour = panels[kinds[cell.row]], _COLOURS[(rank - 1) % len(_COLOURS)]
        point = max(table.costs[cell.row].minutes, 0.1), cell.accuracy or 0
        axes.plot([point[0]] * 2, cell.interval or [], color=colour, alpha=0.4)
        marks += axes.plot(*point, "o", color=colour, label=f"{rank}  {table.rows[cell.row]}")
        points[kinds[cell.row]][rank] = point
    for kind, axes in panels.items():
        axes.set(xscale="log", xlabel=f"Minutes on a {kind}", xmargin=0.15)
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_locator(LogLocator(subs=(2, 5)))
        axes.xaxis.set_minor_formatter("{x:g}")
    row[0].set(ylabel=f"{table.columns[column]} accuracy, %, with its 95% interval")
    picture.legend(handles=marks, loc="outside right upper")
    picture.draw_without_rendering()
    for kind, axes in panels.items():
        _number(axes, points[kind])
    return picture


def _number(axes: Axes, points: Mapping[int, tuple[float, float]]) -> None:
    """Each point's number goes on the first side that is clear, or else on the clearest."""
    sides = [(15, 0), (-15, 0), (11, 12), (-11, 12), (11, -12), (-11, -12)]  # pixels
    taken = [axes.transData.transform(point) for point in points.values()]
    for at, (number, point) in enumerate(points.items()):
        others = taken[:at] + taken[at + 1 :]
        gaps = ([math.dist(taken[at] + side, other) for other in others] for side in sides)
        room = [min([22.0, *some]) for some in gaps]
        side = sides[room.index(max(room))]
        taken.append(taken[at] + side)
        axes.annotate(
            str(number), point, side, textcoords="offset pixels", ha="center", va="center"
        )


def _lengths(table: Result) -> Figure:
    assert table.lengths
    picture = Figure((12, 5), layout="constrained")
    axes = picture.subplots(2, 2, sharex="col", height_ratios=[3, 1])
    for (top, bottom), (part, bins) in zip(axes.T, table.lengths.items(), strict=True):
        labels, places = [one.tokens for one in bins], np.arange(len(bins))
        rows = list(bins[0].accuracy)
        for at, row in enumerate(rows):
            beside = places + 0.12 * (at - (len(rows) - 1) / 2)
            accuracies = [one.accuracy[row] for one in bins]
            (line,) = top.plot(beside, accuracies, "o-", label=table.rows[row])
            for place, one in zip(beside, bins, strict=True):
                if one.interval:
                    top.plot([place] * 2, one.interval[row], color=line.get_color(), alpha=0.5)
        top.set(ylabel="Accuracy, %, with its 95% interval")
        top.legend()
        bottom.bar_label(bottom.bar(places, [one.n for one in bins], color="silver"))
        bottom.set_xticks(places, labels)
        bottom.set(xlabel=f"Tokens in the {part}", ylabel="Questions", ymargin=0.3)
    return picture


def _support(table: Result) -> Figure:
    assert table.example
    example, (_, rival) = table.example, table.rows.values()
    support = np.array(example.support)
    picture = Figure((8, 6), layout="constrained")
    axes = picture.subplots()
    reach = np.abs(support).max()
    picture.colorbar(axes.imshow(support, cmap="RdBu", vmin=-reach, vmax=reach), label="Support")
    roles = {example.answer: "right answer: ", example.mistaken_for: f"{rival} chose: "}
    names = [f"c{at + 1}" for at in range(len(support))]
    totals = [
        f"{roles.get(at, '')}{names[at]} ({row.sum():+.1f})" for at, row in enumerate(support)
    ]
    axes.set_xticks(range(len(names)), names)
    axes.set_yticks(range(len(names)), totals)
    axes.set(xlabel="From comparing with", ylabel="Candidate (its score)")
    axes.set_title(f"Question {example.question}; candidates in code-point order")
    return picture


@_plain_text
def curves(labelled: Sequence[tuple[str, Record]], path: Path) -> bool:
    """Training loss and validation accuracy, in a row for each dataset. False if none trained."""
    by_dataset = defaultdict(list)
    for label, record in labelled:
        if record.curve:
            by_dataset[record.dataset].append((label, record))
    if not by_dataset:
        return False
    label_counts = [len({label for label, _ in runs}) for runs in by_dataset.values()]
    heights = [max(4, 0.8 + _LEGEND_LINE * count) for count in label_counts]
    picture = Figure((11, sum(heights)), layout="constrained")
    rows = picture.subplots(len(heights), 2, squeeze=False, height_ratios=heights)
    for (dataset, runs), (loss, valid) in zip(by_dataset.items(), rows, strict=True):
        _draw_curves(runs, loss, valid)
        valid.legend(title=dataset, loc="upper left", bbox_to_anchor=(1, 1))
    _save(picture, path)
    return True


def _draw_curves(runs: Sequence[tuple[str, Record]], loss: Axes, valid: Axes) -> None:
    """Each label has a colour. Once the colours are used up, they come again in dashes."""
    places: dict[str, int] = {}
    for label, record in runs:
        if record.config.get("training", {}).get("holdout"):
            label += "\n(on held-out training questions)"
        shown = None if label in places else label
        place = places.setdefault(label, len(places))
        colour = _COLOURS[place % len(_COLOURS)]
        line = ".-" if place < len(_COLOURS) else ".--"
        curve = record.curve or []
        steps = [point.step for point in curve]
        loss.plot(steps, [point.loss for point in curve], line, c=colour)
        valid.plot(steps, [point.valid for point in curve], line, c=colour, label=shown)
    lowest, highest = loss.dataLim.intervaly
    if highest > 20 * lowest > 0:  # one reader's loss would flatten all the others
        loss.set_yscale("log")
        loss.yaxis.set_major_formatter("{x:g}")
    loss.set(xlabel="Step", ylabel="Training loss")
    valid.set(xlabel="Step", ylabel="Validation accuracy, %")


@_plain_text
def against_papers(cells: Mapping[Key, Cell], tolerances: Mapping[Key, float], path: Path) -> None:
    """A line for each reader and set: our accuracy with its tolerance, and the paper's."""
    keys = sorted(cells, key=lambda key: key[1])
    paper, ours = ([getattr(cells[key], name) for key in keys] for name in ("paper", "accuracy"))
    picture = Figure((8, 1.2 + 0.28 * len(keys)), layout="constrained")
    axes, lines = picture.subplots(), np.arange(len(keys))
    reach = [tolerances[key] for key in keys]
    axes.errorbar(ours, lines, xerr=reach, fmt="o", label="Ours, with its tolerance")
    axes.plot(paper, lines, "D", color="black", fillstyle="none", label="The paper's, quoted")
    axes.set_yticks(lines, [f"{reader}, {name}" for reader, name in keys])
    axes.set(xlabel="Accuracy, %", ylim=(len(keys) - 0.5, -0.5))
    axes.grid(axis="y", color="0.92")
    picture.legend(loc="outside upper right", ncols=2)
    _save(picture, path)
