"""A reader is an encoder plus a head, wired into one functional Keras model."""

from collections.abc import Callable
from inspect import signature
from typing import Any

import keras

from reproduce.models.embedding import Embed
from reproduce.models.inputs import Inputs, Tensor

__all__ = ["build_reader"]


def build_reader(
    encoder: Callable[..., tuple[Tensor, Tensor]],
    head: Callable[..., dict[str, Tensor]],
    **embedding: Any,
) -> keras.Model:
    """Wire a model from a batch to the head's outputs.

    The remaining arguments describe the embedding: `words` and `size`, and optionally `frozen`,
    `dropout`, `l2`, `characters` (the character GRU's units) and `markers`.
    """
    inputs = Inputs()
    embed = Embed(inputs, **embedding)
    document, query = encoder(inputs, embed)
    more = {"embed": embed} if "embed" in signature(head).parameters else {}
    outputs = head(inputs, document, query, **more)
    return keras.Model(dict(inputs), outputs, name="reader")
