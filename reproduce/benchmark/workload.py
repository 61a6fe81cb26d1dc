"""The batches on which every contender is timed."""

from dataclasses import dataclass, replace

import numpy as np

from reproduce.common.errors import MissingData
from reproduce.config.schema import Settings
from reproduce.datasets.batches import Batcher
from reproduce.datasets.buckets import training_batches
from reproduce.datasets.features import Batch, named
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.token_store import Ints, Store
from reproduce.datasets.vocabulary import Vocabulary
from reproduce.readers import scoring
from reproduce.runs.planning.data import Data

_TABLE_ROWS = 53_063  # CBT's vocabulary: an evaluation file alone has too few words


@dataclass(frozen=True)
class Workload:
    settings: Settings
    split: str
    words: int  # rows of the embedding
    batches: list[Batch]
    scoring: list[Batch]  # of the size that scoring takes
    # By task. They are not the timed batches, since a real run keeps meeting new shapes.
    warm_up: dict[str, list[Batch]]
    onednn: bool = False  # for the Keras peer

    def batches_for(self, task: str) -> list[Batch]:
        return self.scoring if task == "infer" else self.batches

    def lengthened(self, times: int) -> "Workload":
        """The same batches, with each document written out `times` times."""

        def repeated(batch: Batch) -> Batch:
            lengths = batch["document_mask"].sum(axis=1, keepdims=True)
            places = np.arange(times * batch["document"].shape[1])
            real = places < times * lengths
            longer = {}
            for name in [n for n in batch if n != "answer" and named(n).axes[-1] == "document"]:
                shape = (len(real), *[1] * (batch[name].ndim - 2), -1)
                taken = np.take_along_axis(batch[name], (places % lengths).reshape(shape), -1)
                longer[name] = taken * real.reshape(shape)
            return batch | longer

        warm_up = {task: list(map(repeated, some)) for task, some in self.warm_up.items()}
        return replace(self, batches=list(map(repeated, self.batches)), warm_up=warm_up)


def training_split(settings: Settings, data: Data) -> tuple[str, Store]:
    """The test split stands in for one that is missing."""
    try:
        return "train", data.split(settings, "train").open()
    except MissingData:
        return "test", data.split(settings, "test").open()


def full_batches(store: Store, size: int, places: list[float]) -> list[Ints]:
    """As training buckets them. A place runs from 0 for the shortest to 1 for the longest."""
    every = training_batches(store, np.flatnonzero(store.rows["usable"]), size, 0, 0)
    full = [indices for indices in every if len(indices) == size] or every
    full.sort(key=lambda indices: store.rows["document"][indices].max())
    return [full[int(place * len(full))] for place in places]


def make(settings: Settings, data: Data, rounds: int) -> Workload:
    """The batches are taken at even steps of length, so that their mean length is the set's."""
    split, store = training_split(settings, data)
    dataset = settings.dataset
    questions = QuestionSet(store, dataset.lowercase)
    width = settings.model.embedding.size
    empty = Vocabulary([], dataset.shortlist is not None, dataset.lowercase, width, 0)
    vocabulary = empty.with_words_of(questions, dataset.shortlist)
    batcher = Batcher(questions, vocabulary, ("in_query", "characters"))
    rng = np.random.default_rng(0)

    def batches(size: int, places: list[float]) -> list[Batch]:
        return [batcher.for_training(indices, rng) for indices in full_batches(store, size, places)]

    words = max(len(vocabulary), 0 if dataset.generated else dataset.shortlist or _TABLE_ROWS)
    sizes = {"train": settings.training.batch_size, "infer": scoring.BATCH}
    timed_places = [(at + 0.5) / rounds for at in range(rounds)]
    timed = [batches(size, timed_places) for size in sizes.values()]
    # A batch that is longer than any timed one grows the heap, as a run's first steps do.
    warm_places = [1 - 0.25 / rounds, 0.25 / rounds]
    warm_up = {task: batches(size, warm_places) for task, size in sizes.items()}
    return Workload(settings, split, words, timed[0], timed[1], warm_up)
