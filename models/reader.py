"""A reader is an encoder plus a head, wired into one functional Keras model."""

from collections.abc import Callable
from functools import partial
from typing import Any

import keras

from reproduce.models.embedding import embed
from reproduce.models.inputs import Inputs, Tensor

__all__ = ["build_reader"]


def build_reader(
    encoder: Callable[..., tuple[Tensor, Tensor]],
    head: Callable[..., dict[str, Tensor]],
    **embedding: Any,
) -> keras.Model:
    """Wire a model from a batch to the head's outputs.

    The remaining arguments describe the embedding: `words` and `size`, and optionally `frozen`,
    `dropout`, `l2` and `characters` (the character GRU's units).
    """
    inputs = Inputs()
    document, query = encoder(inputs, partial(embed, inputs, **embedding))
    outputs = head(inputs, document, query)
    return keras.Model(dict(inputs), outputs, name="reader")
