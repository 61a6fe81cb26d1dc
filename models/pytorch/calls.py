"""Calling a step on NumPy arrays: eagerly, or by replaying a CUDA graph."""

from collections.abc import Callable, Hashable
from functools import cache
from typing import Any

import keras
import torch

from reproduce.models.inputs import Tensor

Step = Callable[..., Any]  # its arguments and its result are arrays, or dicts of them
Replay = Callable[[], Any]  # gives the same tensors each time, with new values


def eager(step: Step) -> Step:
    @torch.no_grad()
    def call(*arrays: Any) -> Any:
        return step(*keras.tree.map_structure(_on_device, arrays))

    return call


def replayed(step: Step) -> Step:
    """A set of shapes is run eagerly when it is first met, which lets the libraries make their
    plans. The second time it is recorded, and from then on it is replayed.
    """
    met: set[Hashable] = set()
    graphs: dict[Hashable, tuple[list[Tensor], Replay]] = {}
    recorder = Recorder()

    @torch.no_grad()
    def call(*arrays: Any) -> Any:
        flat = keras.tree.flatten(arrays)
        shapes = tuple(array.shape for array in flat)
        if shapes in graphs:
            for buffer, array in zip(graphs[shapes][0], flat, strict=True):
                buffer.copy_(_pinned(array), non_blocking=True)
        else:
            buffers = [_on_device(array).clone() for array in flat]
            arguments = keras.tree.pack_sequence_as(arrays, buffers)
            if shapes not in met:
                met.add(shapes)
                return recorder.warm_up(lambda: step(*arguments))
            graphs[shapes] = buffers, recorder.record(lambda: step(*arguments))
        _, replay = graphs[shapes]
        # The graphs share their memory, so the next one may overwrite this result.
        return keras.tree.map_structure(torch.clone, replay())

    return call


class Recorder:
    """CUDA records a graph on a stream other than the default one."""

    def __init__(self) -> None:
        self._stream, self._memory = torch.cuda.Stream(), torch.cuda.graph_pool_handle()

    def warm_up(self, work: Replay) -> Any:
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            result = work()
        torch.cuda.current_stream().wait_stream(self._stream)
        return result

    def record(self, work: Replay) -> Replay:
        """Nothing is computed until the first replay."""
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, pool=self._memory, stream=self._stream):
            result = work()

        def replay() -> Any:
            graph.replay()
            return result

        return replay


@cache
def _device() -> torch.device:
    return keras.ops.zeros(()).device


def _pinned(array: Any) -> Tensor:
    """Only a copy from page-locked memory lets the host go on meanwhile."""
    tensor = torch.as_tensor(array)
    return tensor.pin_memory() if _device().type == "cuda" else tensor


def _on_device(array: Any) -> Tensor:
    return _pinned(array).to(_device(), non_blocking=_device().type == "cuda")
