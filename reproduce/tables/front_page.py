"""The front page of the results: the verdict first, and then what it rests on."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

import numpy as np

from reproduce.runs.stored.records import Records
from reproduce.tables import cells, check, claims, layout, markdown, plots
from reproduce.tables.layout import in_a_list
from reproduce.tables.markdown import escape
from reproduce.tables.result import Cell, Key, Result

_QUOTES_OTHERS = "pretrained"  # reaching GPT-2's figure reproduces neither paper
_SHORTER = ("training.questions", "training.max_steps")
_SAME, _SMALLER, _LARGER = "same", "smaller", "larger"
_EQUAL = "equal-budget"
_PICTURE = "against-papers.png"

Figures = dict[Key, Cell]  # by the labels of reader and set


def sections(
    folder: Path, tables: Mapping[str, Result], tested: list[claims.Tested]
) -> Iterator[str]:
    """One profile's part of the page."""
    link, records = quote(folder.name), Records(folder)
    every = _beside_papers(tables, records)
    whole = {key: cell for key, cell in every.items() if not _is_shorter(cell)}
    attempts, smaller, larger = (
        {key: cell for key, cell in whole.items() if _size(cell) == size}
        for size in (_SAME, _SMALLER, _LARGER)
    )
    of_papers = [one for one in tested if not one.added]
    remarks = [one.remark for one in tested if one.remark]

    yield f"## profile={escape(folder.name)}"
    yield " ".join([*_verdict_on_figures(attempts, smaller), *remarks])
    yield _verdict_on_claims(of_papers)
    (folder / _PICTURE).unlink(missing_ok=True)
    if attempts:
        yield "### Readers at their papers' sizes"
        yield (
            "Accuracy is in percent, and the papers' is quoted. Only test sets count, since "
            "validation chose the settings. A gap within its tolerance may be noise, or real."
        )
        yield _side_by_side(attempts)
        yield from _unlike_training(attempts, records)
        tolerances = {key: check.tolerance(cell) for key, cell in attempts.items()}
        plots.against_papers(attempts, tolerances, folder / _PICTURE)
        yield f"![Our accuracies beside the papers']({link}/{_PICTURE})"
    yield "### The papers' claims"
    yield (
        "Each margin is in points, with a 95% interval that allows for the spread between seeds. "
        f"[The evidence]({link}/README.md#claims) has the rule and each seed's figure."
    )
    yield _claims(of_papers)
    yield "### Claims that we added"
    yield _claims([one for one in tested if one.added])
    for heading, others, how in (("Smaller", smaller, "fewer"), ("Larger", larger, "more")):
        if others:
            yield f"### {heading} readers"
            yield f"These train {how} units than their papers', so they are not counted above."
            yield _side_by_side(others)
    if ensembles := list(_ensembles(tables, records)):
        yield "### Ensembles"
        yield markdown.grid(
            ["", "Each member", "Set", "Members", "Their mean", "Together"], ensembles
        )
    yield "### Every table"
    if _EQUAL in tables:
        yield f"Short runs of every reader on equal terms are in [{_EQUAL}]({link}/{_EQUAL}.md)."
    pages = ", ".join(f"[{escape(name)}]({link}/{quote(name)}.md)" for name in tables)
    yield f"{pages}, and the [learning curves and runs]({link}/README.md#learning-curves)."


def _beside_papers(tables: Mapping[str, Result], records: Records) -> Figures:
    """Each accuracy on a paper's own test file. Of two for a reader, the larger run's."""
    found: Figures = {}
    for table in (table for name, table in tables.items() if name != _QUOTES_OTHERS):
        for cell in table.cells:
            if cell.accuracy is None or cell.paper is None or cell.comparable == "no":
                continue
            if cell.runs and records.read(cell.runs[0]).sets[str(cell.set)].split == "valid":
                continue
            key = table.rows[cell.row], table.columns[cell.column]
            if not cell.ensemble and (key not in found or _cuts(cell) < _cuts(found[key])):
                found[key] = cell
    return found


def _is_shorter(cell: Cell) -> bool:
    return any(one.setting in _SHORTER for one in cell.changed or ())


def _size(cell: Cell) -> str:
    """Beside its paper's reader. A frozen encoder is smaller than a fine-tuned one."""
    for one in cell.changed or ():
        if one.setting in ("model.encoder.hidden", "model.encoder.fine_tune"):
            return _LARGER if (one.ours or 0) > (one.paper or 0) else _SMALLER
    return _SAME


def _cuts(cell: Cell) -> tuple[bool, bool]:
    return _is_shorter(cell), _size(cell) != _SAME


def _verdict_on_figures(attempts: Figures, smaller: Figures) -> Iterator[str]:
    if not attempts:
        yield "No reader has been run at its paper's size on its paper's test file."
    else:
        reached = sum(map(check.reaches, attempts.values()))
        yield (
            f"**At their papers' sizes, {reached} of our {len(attempts)} test figures are not "
            "shown to be lower than the papers'.**"
        )
        for (reader, name), cell in attempts.items():
            if not check.reaches(cell):
                yield (
                    f"On {escape(name)}, {escape(reader)} is lower by {-_gap(cell):.1f} points, "
                    f"where the tolerance is {check.tolerance(cell):.1f}."
                )
        if others := sum(cell.comparable != "full" for cell in attempts.values()):
            count = "All" if others == len(attempts) else f"{others} of them"
            yield f"{count} come from other training questions or settings than the papers'."
    by_set = defaultdict(list)
    for (_, name), cell in smaller.items():
        by_set[name].append(check.reaches(cell))
    if reached_by_all := [escape(name) for name, each in by_set.items() if all(each)]:
        yield f"On {in_a_list(reached_by_all)}, smaller readers are within the tolerance."


def _gap(cell: Cell) -> float:
    assert cell.accuracy is not None and cell.paper is not None
    return cell.accuracy - cell.paper


def _unlike_training(figures: Figures, records: Records) -> Iterator[str]:
    """A warning for each dataset whose readers did not all learn from the same questions."""
    by_dataset: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for (reader, _), cell in figures.items():
        for record in map(records.read, cell.runs or ()):
            if not record.training:
                continue
            readers = by_dataset[record.dataset].setdefault(record.data["train"], [])
            if reader not in readers:
                readers.append(reader)
    for by_questions in by_dataset.values():
        first, *others = (escape(in_a_list(readers)) for readers in by_questions.values())
        for other in others:
            yield f"{first} learned from other questions than {other}, so do not compare them."


def _verdict_on_claims(tested: list[claims.Tested]) -> str:
    supported = contradicted = in_part = 0
    for one in tested:
        verdicts = {outcome.verdict for outcome in one.judged if outcome.verdict}
        supported += verdicts == {claims.SUPPORTED}
        contradicted += claims.CONTRADICTED in verdicts
        in_part += claims.SUPPORTED in verdicts and len(verdicts) > 1
    return (
        f"Of the papers' {len(tested)} claims, we support {supported} on every set that we have, "
        f"and {in_part} on some. We contradict {contradicted} on at least one."
    )


def _claims(tested: list[claims.Tested]) -> str:
    rows = []
    for one in tested:
        if not any(outcome.verdict for outcome in one.judged):
            rows.append([one.claim, "", "", "", one.verdict])
            continue
        for at, outcome in enumerate(outcome for outcome in one.judged if outcome.verdict):
            ours = layout.difference(outcome.test) if outcome.test else ""
            theirs = "" if outcome.margin is None else f"{outcome.margin.points:+.1f}"
            rows.append(["" if at else one.claim, outcome.name, ours, theirs, str(outcome.verdict)])
    return markdown.grid(["Claim", "On", "Our margin", "The paper's", "Verdict"], rows)


def _side_by_side(figures: Figures) -> str:
    """A shortfall beyond its tolerance is bold."""
    header = ["Reader", "Setup", "Set", "Ours", "Paper", "Gap", "Tolerance"]
    lines = [header, ["---"] * len(header)]
    for (reader, name), cell in figures.items():
        gap = f"{_gap(cell):+.1f}" if check.reaches(cell) else f"**{_gap(cell):+.1f}**"
        numbers = [f"{cell.accuracy:.1f}", f"{cell.paper:g}", gap, f"{check.tolerance(cell):.1f}"]
        lines.append([*map(escape, (reader, cell.ran or "", name)), *numbers])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _ensembles(tables: Mapping[str, Result], records: Records) -> Iterator[list[str]]:
    """Each on its table's last set."""
    last: dict[tuple[str, ...], tuple[Result, Cell]] = {}
    for table in tables.values():
        for cell in table.cells:
            if cell.ensemble and cell.runs:
                last[tuple(cell.runs)] = table, cell
    for table, cell in last.values():
        members = [100 * one.scores.mean() for one in cells.evaluations(records, cell)]
        figures = [str(len(members)), f"{np.mean(members):.1f}", f"{cell.accuracy:.1f}"]
        yield [table.rows[cell.row], cell.ran or "", table.columns[cell.column], *figures]
