"""Settings to the Keras model, loss and optimiser that they name."""

from typing import Any

from reproduce.common.errors import InputError
from reproduce.config.parts import instantiate
from reproduce.config.schema import Model, Settings
from reproduce.models import losses
from reproduce.models.optimizers import Optimizer
from reproduce.models.reader import build_reader

_EMBEDDING_LAYER = ("size", "frozen", "dropout", "l2", "characters", "spelled_both_ways", "markers")


def wire(model: Model, words: int) -> Any:
    encoder, head = (instantiate(getattr(model, p), f"model.{p}") for p in ("encoder", "head"))
    embedding = {key: getattr(model.embedding, key) for key in _EMBEDDING_LAYER}
    return build_reader(encoder, head, words=words, **embedding)


def loss_of(settings: Settings) -> losses.Loss:
    terms = []
    for name, term in settings.model.loss.items():
        if term:
            arguments = {key: value for key, value in term.items() if key != "weight"}
            terms.append((term.get("weight", 1.0), instantiate(arguments, f"model.loss.{name}")))
    return losses.total(terms, bool(settings.training.among_candidates))


def optimizer_of(settings: Settings, model: Any) -> Optimizer:
    if "learning_rate" in settings.optimizer:
        raise InputError("The rate is training.learning_rate, and not the optimiser's own.")
    rule, training = instantiate(settings.optimizer, "optimizer", False), settings.training
    return Optimizer(model.trainable_weights, rule, training.clip_norm, training.lazy_embedding)
