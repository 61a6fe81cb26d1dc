"""Training a Keras reader: its words and first weights, the loop, and the files that it leaves."""

import hashlib
import json
import math
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import keras
import numpy as np

from reproduce.common import backend, gpu
from reproduce.common.errors import InputError
from reproduce.common.progress import Progress, say
from reproduce.common.writing import replacing, write_text
from reproduce.datasets import seen
from reproduce.datasets.batches import Batcher
from reproduce.datasets.features import Tagger
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.question import BLANK
from reproduce.datasets.token_store import Ints
from reproduce.datasets.vectors import read_vectors, table_scale
from reproduce.datasets.vocabulary import Floats, Vocabulary
from reproduce.readers.helpers import preset_of
from reproduce.readers.info import Effort, Trained
from reproduce.readers.neural import MODEL, WORDS, NeuralReader, asker, scoring_batch
from reproduce.readers.scoring import Scorer
from reproduce.training.checkpoint import Machine
from reproduce.training.loop import Loop
from reproduce.training.schedule import training_questions
from reproduce.training.trainer import Task
from reproduce.training.wiring import helpers_of, wire

_TAGGED_AT_ONCE = 200  # questions
_LEAST_COVERED = 0.05  # share of the training text that needs a pretrained vector


def fit(task: Task) -> Trained:
    settings, dataset = task.settings, task.settings.dataset
    if why := gpu.why_unused():
        say(f"{task.label}: {why}")
    precision, device = backend.use_precision(settings.training.precision), backend.device()
    machine = Machine(keras.backend.backend(), device, precision)
    questions = QuestionSet(task.train, dataset.lowercase)
    usable = np.flatnonzero(task.train.rows["usable"])
    left_out = len(questions) - len(usable) + task.train.malformed
    used = training_questions(task.train, settings.training)
    say(
        f"{task.label}: {len(used):,} questions ({left_out:,} unanswerable or malformed left out), "
        f"{machine.backend} on {device}"
    )
    valid = questions if task.valid is None else QuestionSet(task.valid, dataset.lowercase)
    vocabulary, vectors = _words(task, questions, valid)

    helpers = helpers_of(settings, task.pretrained, settings.cache_dir)
    if helpers.tagger:
        _tag(task, used, helpers.tagger)

    keras.utils.set_random_seed(settings.seed)
    model = wire(settings.model, len(vocabulary), task.pretrained)
    if "word_rows" in model.input:
        model.get_layer("embedding").table.assign(vocabulary.initial_table(vectors))
    if task.start:
        _copy_weights(task.start.model, model)
    batcher = Batcher(questions, vocabulary, model.input, vectors, helpers)
    valid_batcher = Batcher(valid, vocabulary, model.input, vectors, helpers)
    preset = preset_of(settings.model.encoder)
    size = scoring_batch(settings.model.scoring_batch, preset)
    ask = asker(model, ["scores"], size, precision if preset else None)
    holdout = settings.training.holdout
    held_out = usable[-holdout:] if holdout else None
    validate = partial(Scorer(valid, partial(ask, valid_batcher)).score, held_out, task.check_stop)
    state = Loop(task, model, batcher, validate, machine).run()

    write_text(task.folder / WORDS, json.dumps(vocabulary.words, ensure_ascii=False))
    with replacing(task.folder / MODEL) as scratch:
        model.save(scratch)
    has_all_hashes = _note_what_it_has_seen(task, used)
    weights = hashlib.sha256(b"".join(weight.tobytes() for weight in model.get_weights()))
    return Trained(
        # An earlier release's checkpoint, with no step left to take, names no machine.
        **asdict(state.machine if state.machine.device else machine),
        has_all_hashes=has_all_hashes,
        vector_scale=vocabulary.scale,
        unknown_symbols=vocabulary.closed or None,
        weights=weights.hexdigest()[:16],
        training=Effort(
            questions=len(used),
            left_out=left_out,
            words=len(vocabulary.words),
            steps=state.step,
            best_step=state.best_step,
            seconds=round(state.seconds, 1),
            waiting_seconds=round(state.waiting_seconds, 1),
            padding=round((state.positions - state.tokens) / max(1, state.positions), 4),
            parameters=sum(math.prod(weight.shape) for weight in model.trainable_weights),
        ),
        curve=state.curve,
    )


def _tag(task: Task, used: Ints, tagger: Tagger) -> None:
    """Ahead of training, so that the run's minutes are those of training."""
    with Progress(f"{task.label}: tagging", len(used), bar=task.bar) as meter:
        for start in range(0, len(used), _TAGGED_AT_ONCE):
            task.check_stop()
            questions = [*map(task.train.question, used[start : start + _TAGGED_AT_ONCE].tolist())]
            tagger.tags(text for one in questions for text in (one.document, one.query))
            meter.advance(len(questions))


def _note_what_it_has_seen(task: Task, used: Ints) -> bool:
    """Returns whether that takes in all the text of the runs that it started from."""
    own = seen.hashes_of(task.train, used)
    earlier = seen.load(task.start.folder / seen.SEEN) if task.start else None
    seen.save(task.folder, [own] if earlier is None else [own, earlier])
    return not task.start or bool(earlier is not None and task.start.info.has_all_hashes)


def _words(
    task: Task, train: QuestionSet, valid: QuestionSet
) -> tuple[Vocabulary, dict[str, Floats]]:
    """The run's vocabulary, and the pretrained vectors of the words that training will meet."""
    settings, embedding = task.settings, task.settings.model.embedding
    shortlist, lowercase = settings.dataset.shortlist, settings.dataset.lowercase
    has_vectors = task.pretrained is not None and task.pretrained.name == "vectors"
    closed = shortlist is not None and not has_vectors
    known = Vocabulary([], closed, lowercase, embedding.size, settings.seed)
    if isinstance(task.start, NeuralReader):
        known = replace(known, words=task.start.vocabulary.words, scale=task.start.vocabulary.scale)
    vocabulary = known.with_words_of(train, shortlist)
    if not task.pretrained or not has_vectors:
        return vocabulary, {}
    path, met = Path(task.pretrained.location), {*vocabulary.words, *train.words, *valid.words}
    width = min(embedding.size, embedding.pretrained_size or embedding.size)
    vectors = read_vectors(path, met, width, embedding.rescale, bool(embedding.fold_case))
    covered = {word: vectors[word] for word in vocabulary.words if word in vectors}
    share = _share_of_text(train, vectors)
    coverage = (
        f"{path.name} covers {len(covered):,} of {len(vocabulary.words):,} words, "
        f"{share:.0%} of the text"
    )
    if share < _LEAST_COVERED:
        raise InputError(
            f"{coverage}. Under {_LEAST_COVERED:.0%} is refused: is it for another language?"
        )
    say(f"{task.label}: {coverage}")
    if embedding.match_scale and not task.start:
        vocabulary = replace(vocabulary, scale=table_scale(covered))
    return vocabulary, vectors


def _share_of_text(train: QuestionSet, vectors: dict[str, Floats]) -> float:
    """Of the tokens that are words, the share that has a vector."""
    covered = total = 0
    for word, count in zip(train.words, train.counts.tolist(), strict=True):
        if word != BLANK and any(map(str.isalpha, word)):
            total += count
            covered += count if word in vectors else 0
    return covered / max(1, total)


def _copy_weights(source: Any, model: Any) -> None:
    """The embedding may have more rows now: those of the new words stay as they are."""
    try:
        for old, new in zip(_tables_last(source), _tables_last(model), strict=True):
            values = old.numpy()
            if new.name == old.name == "table":
                values = np.concatenate([values, new.numpy()[len(values) :]])
            new.assign(values)
    except ValueError:
        raise InputError("The run of init_from has other layers or sizes than this one.") from None


def _tables_last(model: Any) -> list[Any]:
    """Keras lists a layer's frozen weights after its others. This order is the same either way."""
    return sorted(model.weights, key=lambda weight: weight.name == "table")
