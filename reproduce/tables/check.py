"""Judging a table, cell by cell: against its records, the paper, and committed results."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from reproduce.common.errors import InputError
from reproduce.runs.stored.records import Records
from reproduce.tables import cells, regression, render
from reproduce.tables.committed import Committed
from reproduce.tables.regression import Side
from reproduce.tables.result import Cell, Result
from reproduce.tables.seed_noise import LEAST_SEED_DEVIATION, variance_of_difference
from reproduce.tables.spec import ForProfile, Table
from reproduce.tables.table_files import checksum

VERDICTS = PASS, SHORT, FAIL, UNJUDGED = "pass", "short", "FAIL", "unjudged"
_GRAVEST_FIRST = (FAIL, SHORT, PASS, UNJUDGED)
_LEAK = 3.0  # points above the tolerance
TOLERANCE = (
    "Against a paper, the tolerance is two standard deviations of test-set and seed noise "
    f"together, with a seed deviation of at least {LEAST_SEED_DEVIATION}. "
    f"A figure that is higher by {_LEAK:g} points more than that is a likely leak."
)


@dataclass(frozen=True)
class Finding:
    """About one cell or, with no row and column, about the table's files."""

    verdict: str
    why: str
    row: str | None = None
    column: str | None = None


def tolerance(cell: Cell) -> float:
    """The figure compared with is taken to be one seed's, as noisy as one of ours."""
    assert cell.interval and cell.by_seed
    low, high = cell.interval
    test_variance = ((high - low) / 3.92) ** 2
    if cell.by_stretches and cell.accuracy is not None and cell.n:
        # Both figures are for the same stretches of text, so only single questions add noise.
        test_variance = min(test_variance, cell.accuracy * (100 - cell.accuracy) / cell.n)
    of_seeds = variance_of_difference(cell.by_seed, other_seeds=1)
    return 2 * math.sqrt(test_variance + of_seeds)


def findings(
    table: Result, folder: Path, spec: Table | None, committed: Committed | None
) -> Iterator[Finding]:
    yield from integrity(table, folder, spec)
    own, found = spec.for_profile(table.profile) if spec else ForProfile(), table.index
    required = set(spec.required(table.profile)) if spec else set()
    records, before = Records(folder), {}
    if committed:
        before = {key: Side(old, committed.records) for key, old in committed.table.index.items()}
    expected = {key: "committed" for key, old in before.items() if old.cell.status == "measured"}
    expected |= dict.fromkeys(required, "required")
    for key in sorted(expected.keys() - found.keys()):
        yield Finding(FAIL, f"{expected[key]}, and not in the table", *key)
    for key, cell in found.items():
        if cell.status == "failed":
            yield Finding(FAIL, f"failed: {cell.reason}", *key)
        elif cell.status == "missing" and cell.asked_for is False:
            yield Finding(UNJUDGED, "the table's command did not ask for it", *key)
        elif cell.status == "missing" and key in expected:
            yield Finding(FAIL, f"{expected[key]}, but missing: {cell.reason}", *key)
        elif cell.status == "missing":
            yield Finding(UNJUDGED, f"missing: {cell.reason}", *key)
        elif cell.accuracy is not None:
            judged = list(_accuracy(Side(cell, records), own, before.get(key)))
            gravest = min((verdict for verdict, _ in judged), key=_GRAVEST_FIRST.index)
            yield Finding(gravest, ". ".join(why for _, why in judged), *key)
        elif cell.value is not None:
            yield Finding(*_value(cell, cell.value), *key)
        elif key in before and before[key].cell.status == "measured":
            yield Finding(FAIL, "committed, but now only quoted", *key)
        elif key in required:  # written before this row had a reader
            yield Finding(UNJUDGED, "only quoted: its reader has not been run", *key)


def _accuracy(ours: Side, own: ForProfile, committed: Side | None) -> Iterator[tuple[str, str]]:
    cell = ours.cell
    yield _against_paper(cell)
    if target := own.at_least.get(cell.row, {}).get(cell.column):
        yield _against_target(cell, target, is_known_miss=cell.row in own.missed)
    if committed and committed.cell.accuracy is not None:
        try:
            yield from _against_committed(ours, committed)
        except InputError as error:
            yield FAIL, str(error)


def integrity(table: Result, folder: Path, spec: Table | None) -> Iterator[Finding]:
    faults = []
    if table.checksum != checksum(table):
        faults.append(Finding(FAIL, "its file was edited since the product wrote it"))
    try:
        derived = cells.derived(Records(folder), table)
    except InputError as error:
        yield Finding(FAIL, str(error))
        return
    fresh = derived.index
    if derived.costs != table.costs:
        faults.append(Finding(FAIL, "its parameters or minutes disagree with its runs' records"))
    if table.seed_spreads and derived.seed_spreads != table.seed_spreads:
        faults.append(Finding(FAIL, "its spread over seeds disagrees with its runs' records"))
    for key, cell in table.index.items():
        said, right = asdict(cell), asdict(fresh[key])
        if changed := [name for name in right if right[name] != said[name]]:
            shown = ", ".join(f"{name} {said[name]}, not {right[name]}" for name in changed)
            faults.append(Finding(FAIL, f"disagrees with its runs' records: {shown}", *key))
        elif cell.accuracy is not None and not cell.runs:
            faults.append(Finding(FAIL, "has an accuracy, and names no run", *key))
        known = spec and key[0] in spec.rows and key[1] in spec.columns
        if spec and known and spec.paper(*key) != cell.paper:
            faults.append(Finding(FAIL, "its paper figure is not that of the YAML", *key))
    if not faults and table.style == render.STYLE:
        for suffix, draw in render.FORMATS.items():
            path = folder / f"{table.experiment}{suffix}"
            if not path.exists() or path.read_text("utf-8", "replace") != draw(table):
                faults.append(Finding(FAIL, f"{path.name} is missing, or disagrees with the JSON"))
    yield from faults


def reaches(cell: Cell) -> bool:
    """Whether it is within the tolerance of the paper's figure, or above it."""
    assert cell.accuracy is not None and cell.paper is not None
    return cell.accuracy - cell.paper >= -tolerance(cell)


def standing(cell: Cell) -> str:
    """Where a cell on the paper's evaluation file stands. Only a `full` one is ever reproduced."""
    assert cell.accuracy is not None and cell.paper is not None
    gap, noise = cell.accuracy - cell.paper, tolerance(cell)
    figures = f"{cell.accuracy:.1f} against the paper's {cell.paper:g}"
    figures += f" ({gap:+.1f}, tolerance {noise:.1f})"
    if gap > noise + _LEAK:
        return f"{figures}: so far above that a leak is likely"
    if cell.comparable == "full":
        side = "below it" if gap < -noise else "above it" if gap > noise else "reproduced"
        return f"{figures}: {side}"
    reach = "not shown to be lower" if reaches(cell) else "does not reach it"
    return f"{figures}: {reach}, with other training data or settings"


def _against_paper(cell: Cell) -> tuple[str, str]:
    """Only a cell with the paper's own data and settings fails for being under its figure."""
    assert cell.accuracy is not None
    if cell.paper is None:
        return UNJUDGED, f"{cell.accuracy:.1f}; the paper has no figure"
    if cell.comparable == "no":
        return UNJUDGED, f"{cell.accuracy:.1f} on another evaluation set than the paper's"
    if cell.accuracy - cell.paper > tolerance(cell) + _LEAK:
        return FAIL, standing(cell)
    if reaches(cell):
        return PASS, standing(cell)
    return FAIL if cell.comparable == "full" else SHORT, standing(cell)


def _against_target(cell: Cell, target: float, is_known_miss: bool) -> tuple[str, str]:
    assert cell.accuracy is not None
    why = f"The target is at least {target:g}"
    if cell.accuracy >= target:
        return PASS, why
    return (SHORT, f"{why}; a known miss") if is_known_miss else (FAIL, why)


def _against_committed(ours: Side, committed: Side) -> Iterator[tuple[str, str]]:
    if ours.cell.set != committed.cell.set:
        yield UNJUDGED, "the committed figure is for other questions"
        return
    accuracy = regression.in_accuracy(ours, committed)
    figures = (
        f"{accuracy.ours:.1f} against the committed {accuracy.committed:.1f} "
        f"({accuracy.gap:+.1f}, tolerance {accuracy.tolerance:.1f})"
    )
    if accuracy.gap > accuracy.tolerance + (_LEAK if ours.cell.seeds else 0.0):
        yield FAIL, f"{figures}: so far above that a leak is likely"
    elif accuracy.gap < -accuracy.tolerance:
        yield FAIL, f"{figures}: a regression"
    else:
        yield PASS, figures
    loss = regression.in_loss(ours, committed)
    if loss and loss.gap > loss.tolerance:
        yield (
            FAIL,
            f"Its training loss is {loss.ours:.3f} against the committed {loss.committed:.3f} "
            f"(tolerance {loss.tolerance:.3f}): a regression",
        )


def _value(cell: Cell, ours: float) -> tuple[str, str]:
    """A count, a length or a setting. The papers round their means."""
    paper = cell.paper
    if paper is None:
        return UNJUDGED, f"{ours:g}; the paper has no figure"
    figures = f"{ours:g} against the paper's {paper:g}"
    if cell.comparable != "full":
        return UNJUDGED, f"{figures}; not the paper's data or setting"
    if abs(ours - paper) <= (1 if cell.n else 0):
        return PASS, figures
    return (FAIL, figures) if cell.row == "questions" else (UNJUDGED, f"{figures}; they differ")
