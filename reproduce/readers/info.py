"""What is stored about a run: in its folder's `run.json`, and in its record."""

from dataclasses import dataclass, field, fields
from typing import Any

from reproduce.common.json_files import Json

ABOUT = "run.json"
PROGRESS = "progress.json"  # of an unfinished run: its `step`, and the `steps` that are planned
HUB = "hf://"  # before the name of a model on the Hugging Face Hub


@dataclass(kw_only=True)
class Identity:
    """All that decides a run's weights. Test sets, paths and launchers are not part of it."""

    method: int  # of the released code, for this reader
    code: dict[str, str]  # a digest of each file of the user's, and of each edited one of ours
    config: Json
    data: dict[str, str]  # a digest of each input
    seed: int | None


@dataclass(kw_only=True)
class Named(Identity):
    """A run is named once."""

    name: str
    checksum: str  # of the name and the identity, to show an edit by hand


@dataclass(kw_only=True)
class Started(Named):
    """A run that has yet to finish. One of an earlier release has only its identity."""

    model: str | None = None
    dataset: str | None = None
    resume: str | None = None  # the command


@dataclass
class Origin:
    command: str
    profile: str  # as `profile=` names it
    overrides: list[str]  # those of the command
    commit: str | None
    versions: dict[str, str]
    date: str


@dataclass
class Point:
    """One validation."""

    step: int
    loss: float
    valid: float
    seconds: float


@dataclass
class Effort:
    questions: int
    left_out: int
    words: int
    steps: int
    best_step: int
    seconds: float
    waiting_seconds: float
    padding: float
    parameters: int | None = None  # that were trained


@dataclass(kw_only=True)
class Trained:
    """What training reports. A reader that does not learn has none of it."""

    backend: str | None = None
    device: str | None = None
    precision: str | None = None
    vector_scale: float | None = None
    unknown_symbols: bool | None = None  # they stand for the words that have no row
    has_all_hashes: bool | None = None  # of the text that its weights have learned from
    weights: str | None = None  # their digest
    training: Effort | None = None
    curve: list[Point] | None = None


@dataclass(kw_only=True)
class Summary(Trained, Named):
    model: str
    dataset: str
    origin: Origin


@dataclass
class Limits:
    name: str
    needs_candidates: bool
    max_tokens: int
    max_candidates: int | None
    scoring_batch: int | None = None


@dataclass
class VectorsUsed:
    digest: str
    path: str | None = None
    spacy: str | None = None


@dataclass(kw_only=True)
class RunInfo(Summary):
    reader: Limits
    language: str
    tokeniser: str | None
    vectors: VectorsUsed | None
    files: dict[str, str] | None = None  # a digest of each of the folder's other files


@dataclass
class Packed:
    """An array, compressed."""

    dtype: str
    shape: list[int]
    zlib: str


@dataclass
class SetScores:
    """Each question's score (`credit`) and right option, and its likeliest options.

    A committed record keeps the last three only where a table reads them.
    """

    split: str
    accuracy: float
    credit: Packed
    answers: Packed | None = None
    options: Packed | None = None
    probabilities: Packed | None = None
    # The runs that it can be in an ensemble with. It keeps one option where they all agree on it.
    voters: list[str] | None = None
    source: str | None = None  # the set's file, or its dataset and split
    cut: int | None = None  # questions whose text was cut to fit a language model's context


@dataclass(kw_only=True)
class Record(Summary):
    sets: dict[str, SetScores] = field(default_factory=dict)  # by the questions' digest


def shared(source: object, shape: type) -> dict[str, Any]:
    """The fields of `shape`, with the values that `source` has for them."""
    return {one.name: getattr(source, one.name) for one in fields(shape)}
