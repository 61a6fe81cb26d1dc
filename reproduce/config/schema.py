"""Every setting, with its type and default. `conf/` and overrides are checked against this.

A default here is what a run gets when no file gives the setting. A setting that may be None
defaults to it, so that runs stored before it existed are still found (see identity/implied.yaml).
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, TypeVar

from reproduce.common.backend import PRECISIONS
from reproduce.common.value_types import Amount, Count, Positive, Seed, Share, Whole, one_of
from reproduce.datasets.download import Source

T = TypeVar("T")
Part = dict[str, Any]  # `_target_` names a function or class, and the other keys are its arguments
INCIDENTAL = {"incidental": True}


def incidental(default: T) -> T:
    """A setting that is no part of a run's identity."""
    return field(default=default, metadata=INCIDENTAL)


@dataclass
class Place:
    """A member of one of `sources`, or the user's own path."""

    source: str | None = None
    member: str | None = None
    other_members: list[str] | None = None  # further names under which the source may hold it
    path: str | None = None


@dataclass
class Recipe:
    """How a split's questions are made from text."""

    recipe: Annotated[str, one_of("chinese", "english", "stories")] = "chinese"
    per_sentence: Count | None = None  # blanks a sentence at most; None takes all
    seed: int = 0
    days: list[int] | None = None  # chinese: first and last day of the month
    span: list[float] | None = None  # chinese: start and end, as shares of the paragraphs
    max_tokens: Count = 400  # chinese, stories: in a passage
    # chinese, stories: the share to keep of the blanks whose answer also stands in the query
    echoes: Share | None = None
    candidates: Count | None = None  # chinese, stories: offer at most this many nouns
    # stories: leave out those that share text with these splits
    apart_from: list[str] | None = None
    kinds: list[Annotated[str, one_of("NE", "CN")]] | None = None  # english
    tagger: str = "en_core_web_lg"  # english: a spaCy model
    exclude: list[str] | None = None  # english: titles of books that stay out
    compare_with: list[str] | None = None  # english: CBT's books to report overlap with
    sample: Count | None = None  # english: keep this many questions
    usage: Place | None = None  # english: books that say which words are rare; else the split's


@dataclass
class DataSize:
    """How large a training set is, for a forecast. The defaults are about CBT's."""

    questions: int = 100_000
    tokens: int = 460  # of a mean document and query
    longest: int = 1400
    words: int = 60_000


@dataclass
class Split(Place):
    followed_by: list[str] | None = None  # further members, whose questions come after these
    expected: DataSize = field(default_factory=DataSize)
    encoding: str = "utf-8"
    format: str | None = None  # None tells it from the file
    columns: dict[str, str] = field(default_factory=dict)  # a field to the file's name for it
    first_index: Whole | None = None  # that answers count from, where the file leaves it open
    build: Recipe | None = None
    part: list[float] | None = None  # keep this stretch, less what gives later questions away
    sample: Count | None = None  # keep this many questions, drawn alike for every reader
    questions: int | None = None  # what the paper's file holds
    digest: str | None = None  # of the paper's file, where we have seen it
    differs: str | None = None  # why this is not the paper's set


@dataclass
class Sizes:
    """A row of the CAS paper's Table 2."""

    embedding: Count = 256
    hidden: Count = 256
    dropout: Share = 0.0


@dataclass
class Dataset:
    name: str = "unnamed"  # profiles know a dataset by it
    language: Annotated[str, one_of("zh", "en")] | None = None  # None tells from the words
    segmenter: str | None = None  # for typed Chinese; None takes that of `build`, or spaCy's
    lowercase: bool = False
    shortlist: Count | None = None  # words that get an embedding row; None gives all one
    candidates: bool = False  # whether generated stand-ins have them
    generated: bool = False
    cas: Sizes = field(default_factory=Sizes)
    glove_dropout: Share = 0.4
    splits: dict[str, Split] = field(default_factory=dict)


@dataclass
class Pretrained(Place):
    """Word vectors. Of `path`, `spacy` and `source`, the first that is set is used."""

    spacy: str | None = None  # the name of an installed model


@dataclass
class Embedding:
    size: Count = 1
    # A run's identity has their digest, and not their place.
    vectors: Pretrained = field(default_factory=Pretrained, metadata=INCIDENTAL)
    rescale: Positive | None = None  # each pretrained vector gets this root mean square
    match_scale: bool | None = None  # a word without a pretrained vector gets one of their scale
    fold_case: bool | None = None  # a word that a file of vectors lacks is tried in lower case
    frozen: bool = False
    dropout: Share = 0.0
    l2: Amount = 0.0
    characters: Whole = 0  # numbers that a character GRU adds to each word's vector
    spelled_both_ways: bool | None = None  # that GRU is GA's, and not McR²'s
    # Each candidate is replaced by a marker, and this is how they are numbered.
    markers: Annotated[str, one_of("shuffled", "appearance", "own")] | None = None
    pretrained_size: Count | None = None  # where the vectors fill only the first places


@dataclass
class Model:
    name: str = incidental("unnamed")
    kind: str = "neural"  # or counting, or pretrained; or a Reader as `module.Class`
    family: str | None = incidental(None)  # profiles know a model by it
    baseline: (
        Annotated[str, one_of("random", "frequency", "filtered_frequency", "word_distance")] | None
    ) = None
    options: dict[str, Any] = field(
        default_factory=dict
    )  # of a further kind, or a neural one's `tagger`
    embedding: Embedding = field(default_factory=Embedding)
    encoder: Part = field(default_factory=dict)
    head: Part = field(default_factory=dict)
    # Terms to add up, each with an optional `weight`. None takes one out.
    loss: dict[str, Part | None] = field(
        default_factory=lambda: {"answer": {"_target_": "reproduce.models.losses.likelihood"}}
    )
    needs_candidates: bool = incidental(False)
    max_tokens: Count = incidental(20_000)  # in a document or query
    max_candidates: Count | None = incidental(None)
    scoring_batch: Count | None = incidental(None)  # for a reader that needs much memory


@dataclass
class Training:
    batch_size: Count = 32
    micro_batch: Count | None = incidental(None)  # questions at a time, with accumulated gradients
    learning_rate: Positive = 0.001
    # With a pretrained encoder: the rate of all other weights. None is `learning_rate`.
    head_learning_rate: Positive | None = None
    # linear falls to zero; halve does so each epoch after the second; plateau multiplies the
    # learning rate by `decay` at each validation that brings no gain
    schedule: Annotated[str, one_of("constant", "linear", "halve", "plateau")] = "constant"
    decay: Share | None = None  # None is a half
    warmup: Count | None = None  # steps over which the learning rate rises from zero
    clip_norm: Positive = 10.0
    epochs: Count = 10
    max_steps: Count | None = None
    # run the schedule so many more times: each from the best weights so far, with a new optimiser
    # and half the learning rate of the one before
    restarts: Count | None = None
    validations_per_epoch: Count = 4
    patience: Count | None = None  # epochs without a gain
    # The same in validations, as Keras's EarlyStopping counts. A gain is over `least_gain` points.
    validations_without_gain: Count | None = None
    least_gain: Amount | None = None
    questions: Count | None = None  # train on a fixed sample of this many
    holdout: Count | None = None  # choose the checkpoint on the last so many training questions
    lazy_embedding: bool = False  # our Adam moves only the rows of the batch's words
    disguise: Share | None = None  # word dropout: the share of less common words shown as unseen
    among_candidates: bool | None = None  # the loss renormalises over the candidates
    precision: Annotated[str, one_of(*PRECISIONS)] | None = None  # of products
    threads: Count | None = incidental(None)  # inside one CPU operation; None follows the cores
    xla: bool | None = incidental(None)  # compile the GRUs' time loops; None goes by their size


@dataclass
class Vectors(Pretrained):
    size: Count = 1


@dataclass
class Settings:
    profile_name: str = "paper"
    dataset: Dataset = field(default_factory=Dataset)
    model: Model = field(default_factory=Model)
    optimizer: Part = field(
        default_factory=lambda: {"_target_": "reproduce.models.optimizers.Adam"}
    )
    training: Training = field(default_factory=Training)
    seed: Seed = 1
    init_from: str | None = None  # a finished run, whose weights this one starts from
    glove: dict[str, Vectors] = field(default_factory=dict)

    sources: dict[str, Source] = field(default_factory=dict, metadata=INCIDENTAL)
    seeds: list[Seed] | None = incidental(None)
    rows: list[str] | None = incidental(None)
    datasets: list[str] | None = incidental(None)
    name: str | None = incidental(None)  # for the run of `train`, beside its folder's
    test: bool = incidental(False)  # whether `train` also scores the test sets
    dry_run: bool = incidental(False)
    force: bool = incidental(False)
    overwrite: bool = incidental(False)
    offline: bool = incidental(False)
    tensorboard: bool = incidental(False)
    checkpoint_seconds: Positive = incidental(300.0)
    data_dir: str = incidental("")  # empty: REPRODUCE_DATA, or else the user's cache folder
    runs_dir: str = incidental("runs")
    results_dir: str = incidental("results")

    @property
    def cache_dir(self) -> Path:
        return Path(self.data_dir, "prepared")
