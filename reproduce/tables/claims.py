"""The papers' claims, from `conf/claims.yaml`, tested on our records."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from reproduce.config.checks import typed
from reproduce.config.folders import CONF, read_yaml
from reproduce.runs.stored.records import Records
from reproduce.tables import cells, layout
from reproduce.tables.budget import same_budget
from reproduce.tables.result import Cell, Difference, Result
from reproduce.tables.seed_noise import LEAST_SEED_DEVIATION, with_seed_noise

SUPPORTED, CONTRADICTED, UNDECIDED = "supported", "contradicted", "undecided"
SMALLER = "smaller than the paper's"
NOT_TESTABLE, NOT_MEASURED = "not testable", "not measured"
RULE = (
    "A comparison is supported or contradicted when the 95% interval of its difference leaves out "
    f"zero. It is {SMALLER} when the interval holds zero, but not the paper's margin. The interval "
    "is widened to at least twice the standard error between seeds, whose deviation is taken as "
    f"{LEAST_SEED_DEVIATION} points where they show less, or where there is only one. Where a set "
    "has a larger version, the verdict is taken there."
)


@dataclass
class Comparison:
    better: str  # a row
    worse: str
    column: str
    worse_column: str | None = None  # if it is another
    name: str | None = None  # beside its verdict; by default, the column's label
    min_document: int = 0  # keep only the documents of so many tokens


@dataclass
class Claim:
    claim: str
    table: str
    comparisons: list[Comparison]
    caveat: str | None = None
    not_testable: str | None = None  # why it gets no verdict
    least_epochs: float = 0  # runs that are shorter give it none
    about_training: bool = False  # if so, its two sides are meant to be trained differently


@dataclass
class Claims:
    claims: list[Claim]
    larger_sets: dict[str, str] = field(default_factory=dict)  # a column to its larger version


@dataclass(frozen=True)
class Outcome:
    """Of one comparison on one set."""

    name: str
    verdict: str | None  # None if it cannot be tested
    evidence: str
    test: Difference | None = None
    margin: float | None = None  # the paper's


@dataclass(frozen=True)
class Tested:
    claim: str
    verdict: str
    evidence: list[str]
    judged: list[Outcome]

    @property
    def is_unanimous(self) -> bool:
        return len({outcome.verdict for outcome in self.judged if outcome.verdict}) < 2


def tested(tables: Mapping[str, Result], records: Records) -> Iterator[Tested]:
    listed: Claims = typed(read_yaml(CONF / "claims.yaml"), Claims)
    for claim in listed.claims:
        judged: list[Outcome] = []
        evidence = []
        for comparison in claim.comparisons if claim.table in tables else ():
            columns = [listed.larger_sets.get(comparison.column), comparison.column]
            on_each = (
                _outcome(tables[claim.table], records, claim, comparison, c) for c in columns
            )
            outcomes = [outcome for outcome in on_each if outcome]
            judged += outcomes[:1]
            evidence += [outcome.evidence for outcome in outcomes]
        remarks = [text for text in (claim.not_testable, claim.caveat) if text]
        evidence = evidence or [f"It needs {claim.table}."]
        yield Tested(claim.claim, _overall(claim, judged), evidence + remarks, judged)


def _overall(claim: Claim, judged: list[Outcome]) -> str:
    with_verdicts = [outcome for outcome in judged if outcome.verdict]
    if not with_verdicts:
        return NOT_TESTABLE if judged or claim.not_testable else NOT_MEASURED
    if len({outcome.verdict for outcome in with_verdicts}) == 1:
        return str(with_verdicts[0].verdict)
    return "; ".join(f"{outcome.name}: {outcome.verdict}" for outcome in with_verdicts)


def _outcome(
    table: Result, records: Records, claim: Claim, comparison: Comparison, column: str | None
) -> Outcome | None:
    """None if either cell has not been measured."""
    better = table.index.get((comparison.better, str(column)))
    worse = table.index.get((comparison.worse, comparison.worse_column or str(column)))
    if not (better and worse and better.status == worse.status == "measured"):
        return None
    name = comparison.name or table.columns[better.column]
    if table.kind == "time" and worse.interval:  # relative to the first row, which is `better`
        low, high = worse.interval
        times = f"{worse.value:.2f} [{low:.2f}, {high:.2f}] times"
        text = f"{table.rows[worse.row]} takes {times} as long."
        return Outcome(name, None if claim.not_testable else verdict(low - 1, high - 1), text)

    subject = _subject(table, better, worse, comparison)
    if not (claim.about_training or same_budget(records, better, worse)):
        return Outcome(name, None, f"{subject}: not compared, as their training differs.")
    test = cells.difference(records, better, worse, comparison.min_document)
    if not test:
        return None
    margin = _papers_margin(table, comparison)
    long_enough = min(_epochs(records, cell) for cell in (better, worse)) >= claim.least_epochs
    widened = with_seed_noise(test, better, worse)
    low, high = widened.interval
    found = verdict(low, high, margin) if long_enough and not claim.not_testable else None
    figures = layout.difference(widened)
    figures += ", paired" if test.paired else ", unpaired"
    if margin is not None:
        figures += f", against the paper's {margin:+.1f} (quoted)"
    seeds = " against ".join(", ".join(f"{one:.1f}" for one in side) for side in test.by_seed)
    evidence = f"{subject}: {figures}: {found or NOT_TESTABLE}. Seeds: {seeds}."
    return Outcome(name, found, evidence, widened, margin)


def _subject(table: Result, better: Cell, worse: Cell, comparison: Comparison) -> str:
    rows = dict.fromkeys(table.rows[cell.row] for cell in (better, worse))
    columns = dict.fromkeys(table.columns[cell.column] for cell in (better, worse))
    subject = f"{' minus '.join(rows)}, {' minus '.join(columns)}"
    if comparison.min_document:
        subject += f", {comparison.min_document} tokens and over"
    return subject


def _papers_margin(table: Result, comparison: Comparison) -> float | None:
    """On the paper's own set, and so not for a part of it."""
    better = table.index.get((comparison.better, comparison.column))
    worse = table.index.get((comparison.worse, comparison.worse_column or comparison.column))
    if comparison.min_document or not (better and worse):
        return None
    if better.paper is None or worse.paper is None:
        return None
    return round(better.paper - worse.paper, 2)


def _epochs(records: Records, cell: Cell) -> float:
    assert cell.runs
    record = records.read(cell.runs[0])
    if not record.training:
        return math.inf
    seen = record.training.steps * record.config["training"]["batch_size"]
    return float(seen / record.training.questions)


def verdict(low: float, high: float, margin: float | None = None) -> str:
    """On a difference with that interval, where the paper has `margin`."""
    if low > 0:
        return SUPPORTED
    if high < 0:
        return CONTRADICTED
    if margin is not None and margin > high:
        return SMALLER
    return UNDECIDED
