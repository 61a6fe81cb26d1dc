"""The features of a batch, as Keras inputs."""

from typing import Any

import keras

from reproduce.datasets import features

__all__ = ["Inputs"]

Tensor = Any  # symbolic while a reader is wired, the backend's own while it runs


class Inputs(dict[str, Tensor]):
    """Makes each input when it is first asked for, so a reader takes only what it uses.

    It is a dict from the names of features to Keras inputs, and takes no arguments.

    Examples:
        >>> inputs = Inputs()
        >>> inputs["mentions"].shape, list(inputs)
        ((None, None, None), ['mentions'])
    """

    def __missing__(self, name: str) -> Tensor:
        return self.of_width(name, None)

    def of_width(self, name: str, width: int | None) -> Tensor:
        """The input, where only the reader knows the size of the feature's axis `width`."""
        feature = features.named(name)
        sizes = [width if axis == "width" else axis for axis in feature.axes[1:]]
        shape = [size if isinstance(size, int) else None for size in sizes]
        self[name] = keras.Input(shape, dtype=feature.dtype, name=name)
        return self[name]
