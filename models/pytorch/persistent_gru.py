"""A GRU around the kernels of `gru_kernels`: all that lies outside the time loop."""

from collections.abc import Sequence
from typing import Any

import torch
import triton

from reproduce.models.inputs import Tensor
from reproduce.models.pytorch import gru_kernels
from reproduce.models.pytorch.constants import filled

# It has as many bits of mantissa as TF32, and lets 128 units fit in an A100's shared memory.
OPERANDS = torch.float16
LAUNCH = {"num_warps": 8, "num_stages": 1}


def gru(cells: Sequence[Any], vectors: Tensor, token_mask: Tensor, first: Tensor) -> Tensor:
    """`first` is [directions, batch, units]."""
    if token_mask is None:
        token_mask = filled((), True, torch.bool, vectors.device).expand(vectors.shape[:2])
    kernel = torch.cat([cell.kernel.value for cell in cells], dim=1)
    weights = torch.stack([cell.recurrent_kernel.value for cell in cells])
    input_bias, bias = torch.cat([cell.bias.value for cell in cells], dim=1)
    inputs = torch.nn.functional.linear(vectors, kernel.T, input_bias).contiguous()
    keep = torch.is_grad_enabled()
    return _Loop.apply(inputs, token_mask.contiguous(), weights, bias, first, keep)


def sizes(units: int) -> dict[str, int]:
    return {"UNITS": units, "BLOCK": max(16, triton.next_power_of_2(units))}


def _programs(batch: int, directions: int) -> tuple[int, int]:
    return triton.cdiv(batch, gru_kernels.ROWS.value), directions


class _Loop(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any,
        inputs: Tensor,
        token_mask: Tensor,
        weights: Tensor,
        bias: Tensor,
        first: Tensor,
        keep: bool,
    ) -> Tensor:
        (batch, steps), (directions, _, units) = token_mask.shape, first.shape
        states = inputs.new_empty(batch, steps, directions * units)
        tapes = states
        if keep:
            tapes = inputs.new_empty(batch, steps, directions, gru_kernels.TAPES.value, units)
        weights = weights.to(OPERANDS)
        tensors = inputs, token_mask, weights, bias, first, states, tapes
        launch = gru_kernels.forward[_programs(batch, directions)]
        launch(*tensors, batch, steps, KEEP=keep, **sizes(units), **LAUNCH)
        context.save_for_backward(tapes, weights)
        return states

    @staticmethod
    def backward(context: Any, d_states: Tensor) -> tuple[Tensor, ...]:
        tapes, weights = context.saved_tensors
        batch, steps, directions, _, units = tapes.shape
        d_inputs = tapes.new_empty(batch, steps, directions * 3 * units)
        d_products = tapes.new_empty(batch, steps, directions, 3 * units)
        d_first = tapes.new_empty(directions, batch, units)
        tensors = d_states.contiguous(), tapes, weights, d_inputs, d_products, d_first
        launch = gru_kernels.backward[_programs(batch, directions)]
        launch(*tensors, batch, steps, **sizes(units), **LAUNCH)
        before = tapes[:, :, :, 0]
        d_weights = torch.einsum("btdu,btdg->dug", before, d_products)
        d_bias = d_products.sum(dim=(0, 1)).flatten()
        return d_inputs, None, d_weights, d_bias, d_first, None
