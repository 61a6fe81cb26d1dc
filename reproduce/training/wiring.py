"""Settings to the Keras model, loss and optimiser that they name."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from hydra.errors import InstantiationException
from hydra.utils import instantiate

from reproduce.common.errors import InputError
from reproduce.config.parts import keep_taken
from reproduce.config.schema import Model, Part, Settings
from reproduce.datasets.features import Helpers
from reproduce.models import losses
from reproduce.models.bert import backbones_of
from reproduce.models.optimizers import Adam, Optimizer
from reproduce.models.reader import build_reader
from reproduce.readers.helpers import helpers_for, preset_of, tagger_of
from reproduce.training.trainer import Pretrained

_EMBEDDING_LAYER = ("size", "frozen", "dropout", "l2", "characters", "spelled_both_ways", "markers")


def wire(model: Model, words: int, pretrained: Pretrained | None = None) -> Any:
    encoder = _function(model.encoder, "model.encoder")
    if pretrained and preset_of(model.encoder):  # offline, it was found in the Hub's cache
        encoder = partial(encoder, preset=pretrained.location)
    head = _function(model.head, "model.head")
    embedding = {key: getattr(model.embedding, key) for key in _EMBEDDING_LAYER}
    return build_reader(encoder, head, words=words, **embedding)


def helpers_of(settings: Settings, pretrained: Pretrained | None, cache: Path | None) -> Helpers:
    tagger = tagger_of(settings.model.options)
    if pretrained and preset_of(settings.model.encoder):
        return helpers_for(tagger, pretrained.location, pretrained.digest, cache)
    return helpers_for(tagger, None, None, cache)


def loss_of(settings: Settings) -> losses.Loss:
    terms = []
    for name, term in settings.model.loss.items():
        if term:
            arguments = {key: value for key, value in term.items() if key != "weight"}
            terms.append((term.get("weight", 1.0), _function(arguments, f"model.loss.{name}")))
    return losses.total(terms, bool(settings.training.among_candidates))


def optimizer_of(settings: Settings, model: Any) -> Optimizer:
    if "learning_rate" in settings.optimizer:
        raise InputError(
            "The learning rate is training.learning_rate, and not the optimiser's own."
        )
    make_rule = _function(settings.optimizer, "optimizer")
    try:
        rule = make_rule()
    except (TypeError, ValueError) as error:
        raise InputError(f"optimizer: {error}") from None
    training, weights = settings.training, model.trainable_weights
    shares = None
    if training.head_learning_rate:
        if not isinstance(rule, Adam):
            raise InputError("training.head_learning_rate needs optimizer=adam.")
        pretrained = {id(weight) for one in backbones_of(model) for weight in one.weights}
        of_head = training.head_learning_rate / training.learning_rate
        shares = [1.0 if id(weight) in pretrained else of_head for weight in weights]
    return Optimizer(weights, rule, training.clip_norm, training.lazy_embedding, shares)


def _function(part: Part, key: str) -> Callable[..., Any]:
    """The part's function, with its arguments bound. A null takes out one that it does not have.

    Only for settings that the user has just given: those of a saved run must never choose code.
    """
    try:
        bound = instantiate(part, _partial_=True)
    except InstantiationException as error:
        raise InputError(f"{key}: {error.__cause__ or error}") from None
    parameters = inspect.signature(bound.func).parameters
    arguments = {"_target_": part["_target_"], **bound.keywords}
    if not any(one.kind is one.VAR_KEYWORD for one in parameters.values()):
        keep_taken(key, arguments, parameters)
    del arguments["_target_"]
    return partial(bound.func, **arguments)
