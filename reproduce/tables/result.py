"""A filled table, as its JSON file holds it."""

from dataclasses import dataclass
from typing import Any, Literal

Key = tuple[str, str]  # a row and a column
VECTORS = "model.embedding.vectors"
NOT_RUN = "Not run yet."  # the reason of a missing cell whose data is at hand


@dataclass
class Difference:
    """One cell minus another, in points."""

    difference: float
    interval: list[float]
    paired: bool
    by_seed: list[list[float]]  # each side's accuracies


@dataclass
class Changed:
    """A setting in which a cell's runs depart from the paper."""

    setting: str
    ours: Any
    paper: Any

    def __str__(self) -> str:
        if self.setting == VECTORS:
            return f"word vectors {self.ours or 'none'} (paper: {self.paper or 'none'})"
        return f"{self.setting}={self.ours} (paper: {self.paper})"


@dataclass
class SeedSpread:
    """How much one seed's accuracy on a set varies, pooled over a table's rows."""

    deviation: float
    degrees: int  # of freedom


@dataclass(kw_only=True)
class Cell:
    """One figure of a table, with what stands behind it. docs/architecture.md lists every field.

    Attributes:
        row: The row's id, which is the same in every profile.
        column: The column's.
        status: "measured", "quoted", "missing" or "failed".
        accuracy: In percent, as a mean over seeds.
        interval: Its 95% interval.
        n: The number of questions scored.
        paper: The paper's figure.

    Examples:
        >>> cells = run_table("table5", {"profile": "smoke", "rows": ["frequency"]})
        >>> next((cell.column, cell.n) for cell in cells if cell.status == "measured")
        ('pd_valid', 100)
    """

    row: str
    column: str
    status: Literal["measured", "quoted", "missing", "failed"]
    accuracy: float | None
    n: int | None
    interval: list[float] | None
    comparable: Literal["full", "same_test", "no"] | None
    seeds: list[int]
    paper: float | None
    reason: str | None = None
    asked_for: bool | None = None  # False if it is missing, and `rows` or `datasets` left it out
    value: int | float | None = None
    differences: list[str] | None = None  # in words: those in data and method, and then `changed`
    changed: list[Changed] | None = None
    runs: list[str] | None = None
    set: str | None = None
    by_stretches: bool | None = None  # its intervals draw stretches of text, not passages
    ran: str | None = None
    ensemble: bool | None = None
    by_seed: list[float] | None = None
    versus: Difference | None = None
    seconds: list[float] | None = None


@dataclass
class LengthBin:
    tokens: str
    n: int
    accuracy: dict[str, float]  # by row
    interval: dict[str, list[float]] | None = None


@dataclass
class Cost:
    """Of training one row, as a mean over its seeds."""

    parameters: int | None  # that were trained; runs of format 1 did not count them
    minutes: float
    devices: list[str]


@dataclass
class CaseExample:
    question: int
    answer: int
    mistaken_for: int
    support: list[list[float]]


@dataclass(kw_only=True)
class Result:
    experiment: str
    profile: str
    kind: str
    title: str
    rows: dict[str, str]  # to labels
    columns: dict[str, str]
    versus: str | None = None
    compared_on: list[str] | None = None  # the columns whose differences from it are shown
    notes: list[str]
    cells: list[Cell]
    seed_spreads: dict[str, SeedSpread] | None = None  # by column
    lengths: dict[str, list[LengthBin]] | None = None
    costs: dict[str, Cost] | None = None  # by row
    alone_right: list[int] | None = None
    example: CaseExample | None = None
    style: int | None = None  # of the files drawn from it
    checksum: str | None = None

    @property
    def index(self) -> dict[Key, Cell]:
        return {(cell.row, cell.column): cell for cell in self.cells}

    @property
    def is_beside_a_paper(self) -> bool:
        """If not, it says nothing of how it differs from one."""
        return self.kind not in ("accuracy", "costs") or any(
            c.paper is not None for c in self.cells
        )

    def seed_spread(self, column: str) -> SeedSpread | None:
        return (self.seed_spreads or {}).get(column)
