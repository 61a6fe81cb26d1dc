"""GRUs and LSTMs by one call of PyTorch's own, which is cuDNN's on a GPU.

Keras's layers make a call for each direction, and turn any error of cuDNN's into a loop in Python.

Sequences are not packed, which would rule out cuDNN's persistent kernel. Instead the input gets
flags that are 1 at padding, and the kernel gets rows for them that drive the gates so hard that
the state stands still.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch

from reproduce.common import backend
from reproduce.models.inputs import Tensor
from reproduce.models.pytorch.constants import constant

_DRIVES = (0.0, 1e4, -1e4)
_FREE, _OPEN, _SHUT = range(len(_DRIVES))
_ALIGNED = 8  # tensor cores want the input's width to be a multiple of this
_MOST_UNITS_IN_TRITON = 128  # larger weights do not fit in a multiprocessor's shared memory


class Gates(NamedTuple):
    order: tuple[int, ...]  # Keras's gates, in PyTorch's order
    at_padding: tuple[int, ...]  # in Keras's order
    biases: int  # that Keras keeps for each gate; PyTorch takes two


_GRU = Gates(order=(1, 0, 2), at_padding=(_OPEN, _FREE, _FREE), biases=2)
_LSTM = Gates(order=(0, 1, 2, 3), at_padding=(_SHUT, _OPEN, _FREE, _FREE), biases=1)


def gru(cells: Sequence[Any], vectors: Tensor, token_mask: Tensor, state: Tensor = None) -> Tensor:
    """The states [batch, time, directions * units] of one `GRUCell`, or of a forward and a
    backward one. `state` is [batch, directions * units].
    """
    directions, units = len(cells), cells[0].units
    if state is not None:
        state = state.reshape(-1, directions, units).transpose(0, 1).contiguous()
    else:
        state = constant(0.0, vectors, (directions, len(vectors), units))
    may_round = torch.backends.cudnn.allow_tf32
    if "triton" in backend.speedups() and units <= _MOST_UNITS_IN_TRITON and may_round:
        from reproduce.models.pytorch import persistent_gru

        return persistent_gru.gru(cells, vectors, token_mask, state)
    states, _ = _call(torch.gru, _GRU, cells, vectors, token_mask, state)
    return states


def lstm(
    cells: Sequence[Any], vectors: Tensor, token_mask: Tensor, state: Sequence[Tensor] | None = None
) -> tuple[Tensor, Tensor]:
    """As `gru`, and also c after the last real token [directions, batch, units].

    `state` is h and c, for one direction alone.
    """
    if state is not None:
        state = [half[None].contiguous() for half in state]
    else:
        state = [constant(0.0, vectors, (len(cells), len(vectors), cells[0].units))] * 2
    states, _, last_c = _call(torch.lstm, _LSTM, cells, vectors, token_mask, state)
    return states, last_c


def _call(
    function: Any,
    gates: Gates,
    cells: Sequence[Any],
    vectors: Tensor,
    token_mask: Tensor,
    state: Any,
) -> Sequence[Tensor]:
    """One direction may come without a mask, since padding follows all that it reads."""
    width = vectors.shape[-1]
    flags = 0
    if token_mask is not None:
        flags = _ALIGNED - width % _ALIGNED
        is_padding = ~token_mask[:, :, None]
        vectors = torch.cat([vectors, is_padding.expand(-1, -1, flags)], dim=-1)
    weights = _weights(gates, cells, width, flags, vectors.device)
    options = {"has_biases": True, "num_layers": 1, "dropout": 0.0, "batch_first": True}
    keeps_tape = torch.is_grad_enabled()
    return list(
        function(
            vectors, state, weights, train=keeps_tape, bidirectional=len(cells) == 2, **options
        )
    )


def _weights(
    gates: Gates, cells: Sequence[Any], width: int, flags: int, device: torch.device
) -> list[Tensor]:
    """The cells' weights as PyTorch takes them, gathered at once into one buffer."""
    drives, places, shapes = _layout(gates, len(cells), width, flags, cells[0].units, device)
    own = [one.value for cell in cells for one in (cell.kernel, cell.recurrent_kernel, cell.bias)]
    buffer = torch.cat([drives, *(one.reshape(-1) for one in own)]).index_select(0, places)
    parts = buffer.split([int(np.prod(shape)) for shape in shapes])
    shaped = [part.view(shape) for part, shape in zip(parts, shapes, strict=True)]
    matrices, biases = shaped[: len(shaped) // 2], shaped[len(shaped) // 2 :]
    weights = []
    for first in range(0, len(matrices), 2):
        weights += [*matrices[first : first + 2], *biases[first : first + 2]]
    return weights


@cache
@torch.inference_mode(False)
def _layout(
    gates: Gates, directions: int, width: int, flags: int, units: int, device: torch.device
) -> tuple[Tensor, Tensor, list[tuple[int, ...]]]:
    """The drives; for each number of the buffer, its place among them and the cells' weights; and
    the shapes of the buffer's parts. As in cuDNN's own, all matrices come before all biases.
    """
    columns = np.concatenate([gate * units + np.arange(units) for gate in gates.order])
    rows = width + units + gates.biases
    places = len(_DRIVES) + np.arange(directions * rows * len(columns))
    for_flags = np.tile(np.repeat(gates.at_padding, units), (flags, 1))
    no_bias = np.full((2 - gates.biases, len(columns)), _FREE)
    matrices, biases = [], []
    for of_cell in places.reshape(directions, rows, -1):
        kernel, recurrent_kernel, bias = np.split(of_cell, [width, width + units])
        matrices += [np.vstack([kernel, for_flags])[:, columns].T, recurrent_kernel[:, columns].T]
        biases += list(np.vstack([bias, no_bias])[:, columns])
    parts = [*matrices, *biases]
    gathered = np.concatenate([part.ravel() for part in parts])
    return (
        torch.tensor(_DRIVES, device=device),
        torch.tensor(gathered, dtype=torch.int32, device=device),
        [part.shape for part in parts],
    )
