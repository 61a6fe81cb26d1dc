"""The Keras model that a `model=` trains, for use in a program of your own."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from reproduce.common import backend
from reproduce.common.errors import InputError
from reproduce.config.composer import Composer
from reproduce.config.overrides import from_mapping
from reproduce.training.trainer import trainer_for


def build_model(
    model: str,
    words: int,
    settings: Mapping[str, Any] | None = None,
    config_dir: str | PathLike[str] | None = None,
) -> Any:
    """The untrained `keras.Model` that `train` builds for these settings.

    Its word table is random. `train` fills it with pretrained vectors, where the model has any.

    Args:
        model: A model's name, such as "mcr2".
        words: The rows of its embedding: the length of your `Vocabulary`.
        settings: Any other overrides, such as `{"model.encoder.hidden": 64}`.
        config_dir: A folder of your own models and profiles.

    Examples:
        >>> sorted(build_model("mcr2", words=100, settings={"profile": "smoke"}).output)
        ['scores', 'support']
    """
    composer = Composer(Path(config_dir) if config_dir else None)
    composed = composer.settings(from_mapping({"model": model, **(settings or {})}))
    trainer = trainer_for(composed)
    trainer.check()
    if not trainer.learns:
        raise InputError(f"{model} is not trained, and has no Keras model.")
    backend.import_quietly()
    from reproduce.training.wiring import wire

    return wire(composed.model, words)
