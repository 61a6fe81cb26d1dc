"""How a language model multiplies matrices on a CPU: with oneDNN, in float32 or bfloat16."""

from typing import Any

import torch
from transformers.pytorch_utils import Conv1D

from reproduce.common import backend
from reproduce.common.errors import InputError

_USUAL_PIECES = 512  # in a text; oneDNN lays a weight out for products of about that many rows


def resolved(precision: str | None) -> str:
    """What one of `backend.PRECISIONS` comes to for a language model on this machine."""
    if precision in (None, "float32"):
        return "float32"
    if backend.has_bfloat16() and not torch.cuda.is_available():
        return "bfloat16"
    if precision == "bfloat16":
        raise InputError("The precision bfloat16 needs Linux, no GPU, and a CPU with AVX-512 BF16.")
    return "float32"


def use_onednn(network: Any, in_bfloat16: bool) -> None:
    """PyTorch's usual library, MKL, is up to three times slower on AMD's CPUs.

    The head that scores words keeps float32, since bfloat16 would round close scores to ties.
    """
    rounded = set(network.base_model.modules()) if in_bfloat16 else set()
    for layer in network.modules():
        if type(layer) in (torch.nn.Linear, Conv1D):
            _replace_product(layer, torch.bfloat16 if layer in rounded else torch.float32)


def _replace_product(layer: Any, dtype: Any) -> None:
    if isinstance(layer, Conv1D):  # GPT-2's linear layer, whose weight is transposed
        layer.weight.data = layer.weight.data.T.contiguous().T
    weight = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
    bias = None if layer.bias is None else layer.bias.to(dtype)
    # These are torch.compile's operations. The public way copies the weight at each call.
    if dtype == torch.bfloat16:
        weight = torch.ops.mkldnn._reorder_linear_weight(weight.detach().to(dtype), _USUAL_PIECES)
    linear = torch.ops.mkldnn._linear_pointwise
    layer.forward = lambda inputs: linear(inputs.to(dtype), weight, bias, "none", [], "")
