"""The one test that every Keras model in `conf/model/` passes."""

from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path

import keras
import numpy as np

from reproduce.config.composer import Composer
from reproduce.config.folders import CONF, group
from reproduce.datasets import features
from reproduce.datasets.batches import Batcher
from reproduce.datasets.features import Helpers
from reproduce.datasets.features.padding import can_be_padded, in_few_shapes, in_fewest_shapes
from reproduce.datasets.options import QuestionSet
from reproduce.datasets.text.annotations import Annotator
from reproduce.datasets.token_store import in_memory
from reproduce.datasets.vocabulary import Vocabulary
from reproduce.models import paths
from reproduce.models.optimizers import Adam, Optimizer
from reproduce.models.steps import scoring_step, training_step
from reproduce.readers.keras_file import load_model
from reproduce.readers.scoring import Scorer, in_batches
from reproduce.training.wiring import loss_of, wire
from tests.helpers import made_up, need_package
from tests.models.tools import close, randomise

SETTINGS = {name: Composer().settings([f"model={name}"]) for name in group("model", [CONF])}
# BERT has test_bert.py.
NAMES = [name for name, one in SETTINGS.items() if "hidden" in one.model.encoder]
BASELINES = [name for name in NAMES if SETTINGS[name].model.family == "baseline"]
# These take thousands of steps to learn who holds what, so they are asked for the name that recurs.
SLOW = ("deep_lstm", "attentive", "impatient", "nse_gating")
# The language model never meets a blank, and NSE's one step starts from a state of zero.
IDLE = {"lstm_lm": ["blank"], "nse": ["recurrent_kernel"]}
PEOPLE = "John Mary Peter Alice George Susan David Helen James Laura Henry Sarah".split()  # noqa: SIM905


def asked(name):
    for at, made in enumerate(made_up(640, candidates=True)):
        spelling = {word: PEOPLE[int(word[4:])] for word in made.candidates}
        if name == "lstm_lm":  # which cannot look back, so each person has a thing of their own
            held = zip(made.document[::4], made.document[2::4], strict=True)
            spelling |= {thing: f"thing{person[4:]}" for person, thing in held}
        again = [made.answer, "holds", "."] * 3 if name in SLOW else [made.document[0], "left", "."]
        query = [".", *made.query, "."] if at < 320 else made.query
        parts = [*made.document, *again], query, [made.answer], made.candidates
        document, query, (answer,), candidates = ([spelling.get(w, w) for w in p] for p in parts)
        yield replace(made, document=document, query=query, answer=answer, candidates=candidates)


def prepared(name, *overrides):
    settings = Composer().settings(["profile=smoke", f"model={name}", *overrides])
    questions = QuestionSet(in_memory(asked(name)), False)
    empty = Vocabulary([], False, False, settings.model.embedding.size, 1)
    vocabulary, helper = empty.with_words_of(questions), None
    if tagger := settings.model.options.get("tagger"):
        need_package(tagger)
        helper = Annotator(tagger, None)
    keras.utils.set_random_seed(1)
    model = wire(settings.model, len(vocabulary))
    # Vectors of GloVe's scale, which a frozen table cannot learn.
    table = model.get_layer("embedding").table
    table.assign(np.random.default_rng(0).normal(0, 0.5, table.shape))
    return model, Batcher(questions, vocabulary, model.input, helpers=Helpers(helper))


def adam(model):
    return Optimizer(model.trainable_weights, Adam(), 5.0)


def eager(model, batch):
    return keras.ops.convert_to_numpy(model({name: batch[name] for name in model.input})["scores"])


def check_reader(name, monkeypatch):
    model, batcher = prepared(name)
    train = training_step(model, adam(model), loss_of(SETTINGS[name]))
    score, rng = scoring_step(model, ["scores"]), np.random.default_rng(0)

    before = [weight.numpy().copy() for weight in model.trainable_weights]
    train([batcher.for_training(np.arange(304, 336), rng)], 0.005)
    pairs = zip(model.trainable_weights, before, strict=True)
    unmoved = [weight.name for weight, old in pairs if (weight.numpy() == old).all()]
    assert unmoved == IDLE.get(name, []), "these have no gradient"

    def accuracy_after(steps):
        for _ in range(steps):
            train([batcher.for_training(rng.choice(540, 32), rng)], 0.005)
        return (
            Scorer(batcher.questions, partial(in_batches, batcher, step=score))
            .score(np.arange(540, 640))
            .accuracy
        )

    assert any(accuracy_after(50) > 70 for _ in range(6))  # guessing earns 26

    randomise(model, 0.3)
    chosen = [0, 1, 2, 3, 400, 401, 402]
    batch = batcher.for_scoring(chosen)
    assert not any(batch[f"{part}_mask"].all() for part in ("document", "query", "option"))
    together = score(batch)["scores"]
    for row, index in enumerate(chosen):
        alone = score(batcher.for_scoring([index]))["scores"][0]
        close(together[row, : len(alone)], alone, 2e-4)
        assert np.exp(together[row, len(alone) :]).sum() == 0

    rounded = in_few_shapes({key: batch[key] for key in model.input})
    close(score(batch | rounded)["scores"], together, 2e-4)
    if can_be_padded(model.input):
        rounded = in_fewest_shapes({key: batch[key] for key in model.input})
        close(score(batch | rounded)["scores"][:, : together.shape[1]], together, 2e-4)

    many = batcher.for_scoring(np.arange(294, 345))  # scored in two halves of unequal length
    close(score(many)["scores"], eager(model, many), 2e-4)

    order = np.roll(np.arange(together.shape[1]), 2)
    by_option = (key for key in batch if features.named(key).axes[1:2] == ("options",))
    moved = batch | {key: batch[key][:, order] for key in by_option}
    close(score(moved)["scores"], together[:, order], 2e-4)

    # Saved on the tuned path, and loaded on the one that a GPU takes.
    model.save("model.keras")
    monkeypatch.setattr(paths, "tuned_path_applies", lambda: False)
    close(eager(load_model(Path("model.keras")), batch), together, 2e-4)

    if keras.backend.backend() == "tensorflow":
        check_cudnn(model, monkeypatch)


def check_cudnn(model, monkeypatch):
    """With the GPU check mocked, every recurrent layer is traced to cuDNN's operation."""
    import tensorflow as tf

    rnn = import_module("keras.src.backend.tensorflow.rnn")
    monkeypatch.setattr(rnn, "_is_gpu_available", lambda: True)
    specs = {key: tf.TensorSpec(one.shape, one.dtype) for key, one in model.input.items()}
    traced = tf.function(lambda inputs: model(inputs, training=True), autograph=False)
    operations = traced.get_concrete_function(specs).graph.get_operations()
    recurrent_layers = sum(isinstance(layer, keras.layers.RNN) for layer in model._flatten_layers())
    assert sum(op.type.startswith("CudnnRNN") for op in operations) >= recurrent_layers
    # The Impatient Reader loops over the query, and the fine-grained gate over the questions.
    loops = {op.name.split("/")[1].rstrip("_12") for op in operations if "While" in op.type}
    assert loops <= {"attention", "document_gate"}
    if can_be_padded(model.input):
        on_the_host = [op.name for op in operations if _computes_on_the_host(op)]
        assert not on_the_host, on_the_host


def _computes_on_the_host(operation):
    """TensorFlow does so with int32 even beside a GPU. That suits shapes, but not tokens."""
    is_arithmetic = operation.type in ("AddV2", "Sub", "Mul", "Sum", "SelectV2", "Equal", "Less")
    given = [one for one in operation.inputs if one.dtype == "int32"]
    return is_arithmetic and any(one.shape.rank > 1 for one in given)
