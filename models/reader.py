"""A reader is an encoder plus a head, wired into one functional Keras model."""

from collections.abc import Callable
from inspect import signature
from typing import Any

import keras

from reproduce.common.backend import require_float32
from reproduce.models.embedding import Embed
from reproduce.models.inputs import Inputs, Tensor

__all__ = ["build_reader"]


def build_reader(
    encoder: Callable[..., tuple[Tensor, Tensor]],
    head: Callable[..., dict[str, Tensor]],
    **embedding: Any,
) -> keras.Model:
    """Wire a Keras model from a batch to the head's outputs.

    Args:
        encoder: A function of `inputs` and `embed`, which returns the document's and query's
            states.
        head: A function of `inputs` and those states, which returns a dict with `scores`.
        **embedding: `words` and `size`, and optionally `frozen`, `dropout`, `l2`, `characters` (the
            character GRU's units) and `markers`.

    Examples:
        >>> reader = build_reader(partial(independent, hidden=8), consensus, words=100, size=8)
        >>> reader.output["scores"].shape
        (None, None)
    """
    require_float32()
    inputs = Inputs()
    embed = Embed(inputs, **embedding)
    document, query = encoder(inputs, embed)
    more = {"embed": embed} if "embed" in signature(head).parameters else {}
    outputs = head(inputs, document, query, **more)
    return keras.Model(dict(inputs), outputs, name="reader")
