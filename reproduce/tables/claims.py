"""The papers' claims and ours, from `conf/claims.yaml`, tested on our records."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from reproduce.config.checks import typed
from reproduce.config.folders import CONF, read_yaml
from reproduce.runs.stored.records import Records
from reproduce.tables import cells, layout
from reproduce.tables.budget import same_budget
from reproduce.tables.result import Cell, Difference, Result
from reproduce.tables.seed_noise import LEAST_SEED_DEVIATION, half_width, pooled, with_seed_noise

SUPPORTED, CONTRADICTED, UNDECIDED = "supported", "contradicted", "undecided"
SMALLER = "smaller than the paper's"
NOT_TESTABLE, NOT_MEASURED = "not testable", "not measured"
NO_GAIN = "no gain"
RULE = (
    "A comparison is supported or contradicted when the 95% interval of its difference leaves out "
    "zero. The interval is widened to at least that of Student's t between seeds. Their deviation "
    f"is pooled over the table's rows, and taken as at least {LEAST_SEED_DEVIATION} points. Where "
    "a set has a larger version, the verdict is taken there. The paper's margin is taken as one "
    "seed's a side, on its own set, with as much noise as ours would have. A margin that cannot be "
    f"told from zero is {SMALLER} when the two differ by more than both their noises allow. "
    f"One that is not above zero reads {NO_GAIN}."
)


@dataclass
class Comparison:
    better: str  # a row
    worse: str
    column: str
    worse_column: str | None = None  # if it is another
    name: str | None = None  # beside its verdict, before the column's label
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
    added: bool = False  # by us; the papers do not make it
    unless_supported: str | None = None  # a sentence for the front page


@dataclass
class Claims:
    claims: list[Claim]
    larger_sets: dict[str, str] = field(default_factory=dict)  # a column to its larger version


@dataclass(frozen=True)
class Margin:
    """The paper's."""

    points: float
    noise: float  # half of its 95% interval


@dataclass(frozen=True)
class Outcome:
    """Of one comparison on one set."""

    name: str
    verdict: str | None  # None if it cannot be tested
    evidence: str
    test: Difference | None = None
    margin: Margin | None = None


@dataclass(frozen=True)
class Tested:
    claim: str
    verdict: str
    evidence: list[str]
    judged: list[Outcome]
    added: bool
    remark: str | None  # for the front page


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
        verdicts = {outcome.verdict for outcome in judged if outcome.verdict}
        remark = claim.unless_supported if verdicts and SUPPORTED not in verdicts else None
        overall = _overall(claim, judged)
        yield Tested(claim.claim, overall, evidence + remarks, judged, claim.added, remark)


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
    name = ", ".join(filter(None, [comparison.name, table.columns[better.column]]))
    if table.kind == "time" and worse.interval:  # relative to the first row, which is `better`
        low, high = worse.interval
        times = f"{worse.value:.2f} [{low:.2f}, {high:.2f}] times"
        text = f"{table.rows[worse.row]} takes {times} as long."
        return Outcome(name, None if claim.not_testable else _by_sign(low - 1, high - 1), text)

    subject = _subject(table, better, worse, comparison)
    if not (claim.about_training or same_budget(records, better, worse)):
        return Outcome(name, None, f"{subject}: not compared, as their training differs.")
    test = cells.difference(records, better, worse, comparison.min_document)
    if not test:
        return None
    margin = _papers_margin(table, records, comparison)
    long_enough = min(_epochs(records, cell) for cell in (better, worse)) >= claim.least_epochs
    # The table's spread is that of whole sets. A part of one has its own.
    spread = pooled(test.by_seed) if comparison.min_document else table.seed_spread(better.column)
    widened = with_seed_noise(test, [better, worse], spread)
    found = verdict(widened, margin) if long_enough and not claim.not_testable else None
    figures = layout.difference(widened)
    figures += ", paired" if test.paired else ", unpaired"
    if margin is not None:
        figures += (
            f", against the paper's {margin.points:+.1f} (quoted; give or take {margin.noise:.1f})"
        )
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


def _papers_margin(table: Result, records: Records, comparison: Comparison) -> Margin | None:
    """On the paper's own set, and so not for a part of it."""
    better = table.index.get((comparison.better, comparison.column))
    worse = table.index.get((comparison.worse, comparison.worse_column or comparison.column))
    if comparison.min_document or not (better and worse):
        return None
    if better.paper is None or worse.paper is None:
        return None
    noise = half_width(table.seed_spread(better.column), seeds=[1, 1])
    ours = cells.difference(records, better, worse) if better.runs and worse.runs else None
    if ours:
        noise = max(noise, (ours.interval[1] - ours.interval[0]) / 2)
    return Margin(round(better.paper - worse.paper, 2), noise)


def _epochs(records: Records, cell: Cell) -> float:
    assert cell.runs
    record = records.read(cell.runs[0])
    if not record.training:
        return math.inf
    seen = record.training.steps * record.config["training"]["batch_size"]
    return float(seen / record.training.questions)


def verdict(ours: Difference, papers: Margin | None = None) -> str:
    low, high = ours.interval
    if (found := _by_sign(low, high)) != UNDECIDED:
        return found
    is_smaller = False
    if papers:
        both_noises = math.hypot(high - ours.difference, papers.noise)
        is_smaller = papers.points - ours.difference > both_noises
    if ours.difference > 0:
        return SMALLER if is_smaller else UNDECIDED
    return NO_GAIN if is_smaller else f"{UNDECIDED}, with {NO_GAIN}"


def _by_sign(low: float, high: float) -> str:
    if low > 0:
        return SUPPORTED
    return CONTRADICTED if high < 0 else UNDECIDED
