"""Questions as data for Keras's own `fit`."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from reproduce.common.errors import InputError
from reproduce.datasets.batches import Batcher
from reproduce.datasets.buckets import training_batches
from reproduce.datasets.features import Batch
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.question import Question
from reproduce.datasets.text.tokeniser import Tokeniser
from reproduce.datasets.token_store import in_memory
from reproduce.datasets.vocabulary import Vocabulary


def batches(
    questions: Iterable[Question],
    model: Any,
    vocabulary: Vocabulary,
    batch_size: int = 32,
    seed: int = 1,
) -> Any:
    """The batches that `model` asks for, as (inputs, {"scores": answers}), for `model.fit`.

    They are bucketed by length, and shuffled anew for each epoch. Unanswerable questions are left
    out.

    Args:
        questions: The training questions.
        model: A reader from `build_reader` or `build_model`.
        vocabulary: The words that have a row in its embedding.
        batch_size: Questions in a batch.
        seed: For the shuffling.

    Examples:
        >>> questions = [Question("Ada rang Bo", "___ left", "Bo")] * 10
        >>> vocabulary = Vocabulary.from_questions(questions, size=8)
        >>> encoder = partial(independent, hidden=8)
        >>> reader = build_reader(encoder, consensus, words=len(vocabulary), size=8)
        >>> len(batches(questions, reader, vocabulary, batch_size=4))
        3
    """
    from reproduce.models.steps import for_keras_fit

    store = in_memory(map(Tokeniser().question, questions))
    usable = np.flatnonzero(store.rows["usable"])
    if not len(usable):
        raise InputError("No question has a blank, and an answer that is in its document.")
    batcher = Batcher(QuestionSet(store, vocabulary.lowercase), vocabulary, model.input)
    epochs = {0: training_batches(store, usable, batch_size, seed, 0)}
    count = len(epochs[0])

    def batch_at(step: int) -> Batch:
        nonlocal epochs
        epoch, at = divmod(step, count)
        if epoch not in epochs:
            epochs = {epoch: training_batches(store, usable, batch_size, seed, epoch)}
        return batcher.for_training(epochs[epoch][at], np.random.default_rng([seed, step]))

    return for_keras_fit(model, batch_at, count)
