"""A stand-in for a CUDA graph on a CPU.

As a graph does, it keeps each operation with the very tensors and numbers that it was given, and
changes nothing until it is replayed.
"""

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

# A copy from the host, a read-back, and shapes that depend on the data.
_WAITING = {"lift_fresh", "_local_scalar_dense", "equal", "nonzero", "masked_select", "_unique2"}


class Tape(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.operations, self.overwritten = [], []

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        assert operation.overloadpacket.__name__ not in _WAITING, operation
        assert torch.Tag.dynamic_output_shape not in operation.tags, operation
        for declared, given in zip(operation._schema.arguments, arguments, strict=False):
            if _writes_values(operation, declared):
                self.overwritten += [(one, one.clone()) for one in tree_leaves(given)]
        result = operation(*arguments, **(options or {}))
        if not operation.is_view and torch.Tag.inplace_view not in operation.tags:
            self.operations.append(
                (operation, _aliases(arguments), options or {}, _aliases(result))
            )
        return result


def _writes_values(operation, argument):
    is_written = argument.alias_info is not None and argument.alias_info.is_write
    return is_written and torch.Tag.inplace_view not in operation.tags


def _aliases(tree):
    """They keep their shape if the originals are transposed in place later."""
    return torch.utils._pytree.tree_map_only(torch.Tensor, lambda one: one.data, tree)


class Recorder:
    recorded = 0

    def warm_up(self, work):
        return work()

    def record(self, work):
        Recorder.recorded += 1
        with torch.random.fork_rng(), Tape() as tape:
            result = work()
        for tensor, before in reversed(tape.overwritten):
            tensor.data.copy_(before)

        def replay():
            for operation, arguments, options, old in tape.operations:
                new = operation(*arguments, **options)
                for place, values in zip(tree_leaves(old), tree_leaves(new), strict=True):
                    if place is not None and place.data_ptr() != values.data_ptr():
                        place.copy_(values)
            return result

        return replay
