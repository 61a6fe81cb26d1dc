"""Padding a batch to round lengths, for a backend that builds a kernel for each shape."""

import numpy as np

from reproduce.datasets.features import Batch, named
from reproduce.datasets.features.core import CORE

_ROUND_LENGTH = 16
_UNDERSTOOD = {*CORE, "in_query", "characters"}


def in_few_shapes(inputs: Batch) -> Batch:
    """A model's inputs, with documents and queries padded. Any further feature may depend on
    their lengths in a way that its axes do not show, so inputs that have one stay as they are.
    """
    if not inputs.keys() <= _UNDERSTOOD:
        return inputs
    padded = {}
    for name, array in inputs.items():
        widths = [
            (0, -size % _ROUND_LENGTH if axis in ("document", "query") else 0)
            for axis, size in zip(named(name).axes, array.shape, strict=True)
        ]
        padded[name] = np.pad(array, widths)
    return padded
