"""The kernels that a step on PyTorch would launch on a GPU, counted on any machine.

Each of PyTorch's operations that computes is one kernel. So is a whole GRU or LSTM, and so is its
backward pass, as cuDNN takes them in one call. Copying the batch to the device is left out.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from reproduce.benchmark.contest import TASKS
from reproduce.benchmark.plain import Tensor
from reproduce.benchmark.workload import Workload
from reproduce.datasets.features import named

# They only set memory aside, or give it another shape.
_FREE = {"empty", "empty_like", "empty_strided", "new_empty", "_unsafe_view", "_pin_memory"}


def counted(load: Workload) -> dict[str, dict[str, int]]:
    """By task, ours and those of the plain PyTorch peer. Keras must be on PyTorch."""
    from reproduce.benchmark import ours, torch_peer

    training = replace(load.settings.training, precision=None)
    load = replace(load, settings=replace(load.settings, training=training))
    batch = {  # two questions take as many kernels as more do
        name: array if name != "answer" and named(name).axes[0] == "words" else array[:2]
        for name, array in load.batches[0].items()
    }
    contenders = {"ours": ours.prepare(load)[0], "torch": torch_peer.prepare(load)[0]}
    return {
        task: {name: len(launched(steps[task], batch)) for name, steps in contenders.items()}
        for task in TASKS
    }


def launched(step: Callable[..., object], *arguments: object) -> list[str]:
    """The kernels' names. They are those of a second call, since the first makes constants."""
    step(*arguments)
    with _Operations() as operations, _WholeLayers(operations):
        step(*arguments)
    return list(operations.names)


class _Operations(TorchDispatchMode):
    def __init__(self) -> None:
        super().__init__()
        self.names: list[str] = []

    def __torch_dispatch__(
        self, operation: Any, types: Any, arguments: Any = (), options: Any = None
    ) -> Any:
        name = operation.overloadpacket.__name__
        if operation.namespace == "aten" and not operation.is_view and name not in _FREE:
            self.names.append(name)
        return operation(*arguments, **(options or {}))

    @contextmanager
    def as_one(self, name: str) -> Iterator[None]:
        before = len(self.names)
        yield
        self.names[before:] = [name]


class _WholeLayers(TorchFunctionMode):
    """On a CPU, PyTorch takes a recurrent layer apart into each token's operations."""

    def __init__(self, operations: _Operations) -> None:
        super().__init__()
        self._operations = operations

    def __torch_function__(
        self, function: Any, types: Any, arguments: Any = (), options: Any = None
    ) -> Any:
        if function not in (torch.gru, torch.lstm):
            return function(*arguments, **(options or {}))
        vectors, state, weights, *more = arguments
        states = [state] if function is torch.gru else state

        def layer(vectors: Tensor, *others: Tensor) -> Any:
            first = others[0] if function is torch.gru else others[:2]
            return function(vectors, first, others[len(states) :], *more, **(options or {}))

        name = function.__name__
        return _AsOne.apply(self._operations, name, layer, vectors, *states, *weights)


class _AsOne(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, operations: _Operations, name: str, layer: Any, *tensors: Tensor
    ) -> Any:
        context.set_materialize_grads(False)
        context.operations, context.name = operations, name
        with operations.as_one(name), torch.enable_grad():
            context.inputs = [one.detach().requires_grad_() for one in tensors]
            context.outputs = layer(*context.inputs)
        return tuple(one.detach() for one in context.outputs)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> Any:
        used = [at for at, gradient in enumerate(gradients) if gradient is not None]
        outputs, given = [context.outputs[at] for at in used], [gradients[at] for at in used]
        with context.operations.as_one(f"{context.name}_backward"):
            return None, None, None, *torch.autograd.grad(outputs, context.inputs, given)
