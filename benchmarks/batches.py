"""Making batches, which one thread must do as fast as a GPU takes its steps."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from reproduce.common.json_files import Json
from reproduce.config.composer import Composer
from reproduce.datasets.batches import Batcher
from reproduce.datasets.buckets import training_batches
from reproduce.datasets.features.padding import in_fewest_shapes
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.vocabulary import Vocabulary
from reproduce.runs.planning.data import Data

_FURTHER_FEATURES = {"cas_avg": [], "mcr2": ["in_query"], "ga": ["in_query", "characters"]}


def of_rebuilt_ne(folder: Path) -> Iterator[Json]:
    """A whole epoch for each reader, padded as for CUDA graphs."""
    for model, features in _FURTHER_FEATURES.items():
        settings = Composer().settings([f"model={model}", "dataset=cbt_ne", "profile=rebuilt"])
        training, store = settings.training, Data().split(settings, "train").open()
        questions = QuestionSet(store, settings.dataset.lowercase)
        empty = Vocabulary([], False, True, settings.model.embedding.size, seed=0)
        batcher = Batcher(questions, empty.with_words_of(questions), features)
        usable = np.flatnonzero(store.rows["usable"])
        epoch, shapes = training_batches(store, usable, training.batch_size, 1, 0), set()
        started = time.perf_counter()
        for step, indices in enumerate(epoch):
            batch = batcher.for_training(indices, np.random.default_rng(step), training.disguise)
            del batch["answer"]
            shapes.add(tuple(array.shape for array in in_fewest_shapes(batch).values()))
        milliseconds = round(1000 * (time.perf_counter() - started) / len(epoch), 1)
        yield {"reader": model, "batches": len(epoch), "ms": milliseconds, "shapes": len(shapes)}
