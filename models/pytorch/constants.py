"""Constants that stay on their device. Keras copies a Python number there at each use, and waits.

They are never written to and never freed, since a CUDA graph keeps their addresses.
"""

from functools import cache

import torch

from reproduce.models.inputs import Tensor


@cache
@torch.inference_mode(False)
def filled(
    shape: tuple[int, ...], value: float, dtype: torch.dtype, device: torch.device
) -> Tensor:
    return torch.full(shape, value, dtype=dtype, device=device)


def constant(value: float, like: Tensor, shape: tuple[int, ...] = ()) -> Tensor:
    return filled(shape, value, like.dtype, like.device)
