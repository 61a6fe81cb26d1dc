"""The one call, and the Triton kernels, against Keras's own layers with a mask."""

import os
import subprocess
import sys

import keras
import pytest
import torch
from keras import ops

from reproduce.common import backend
from reproduce.models.lstm import BiLSTM
from reproduce.models.recurrent import BiGRU, plain_gru, read_forward
from tests.helpers import environment, need_package
from tests.models.tools import mask_of, normal, randomise

pytestmark = [pytest.mark.torch, pytest.mark.gpu]


@pytest.fixture(params=[None, torch.float32, torch.float16], ids=["one call", "triton", "half"])
def tolerance(request, monkeypatch):
    """Chooses the path, and gives how far off it may be, as a share of a tensor's norm."""
    monkeypatch.setattr(backend, "speedups", lambda: ["triton"] if request.param else [])
    if request.param:
        need_package("triton")
        from reproduce.models.pytorch import persistent_gru

        monkeypatch.setattr(persistent_gru, "OPERANDS", request.param)
        monkeypatch.setattr(torch, "gru", None)
    return 5e-3 if request.param == torch.float16 else 2e-5


def stock(kind, own, vectors, mask, firsts):
    """Each direction's layer, and their joined states."""
    layers, states = [], []
    for backwards, (one, first) in enumerate(zip(own, firsts, strict=True)):
        layer = kind(one.units, return_sequences=True, go_backwards=backwards, use_cudnn=False)
        layer.build(vectors.shape)
        layer.set_weights(one.get_weights())
        found = layer(vectors, initial_state=first, mask=mask)
        layers.append(layer)
        states.append(found.flip(1) if backwards else found)
    return [weight for layer in layers for weight in layer.weights], torch.cat(states, -1)


def agree(ours, our_weights, theirs, their_weights, inputs, mask, tolerance):
    # So small a gradient is lost in float16, unless it is scaled.
    direction = 1e-9 * ops.array(normal(*ours.shape)) * mask[:, :, None]
    both = [
        [
            states * mask[:, :, None],
            *torch.autograd.grad(states, [*inputs, *(w.value for w in weights)], direction),
        ]
        for states, weights in ((ours, our_weights), (theirs, their_weights))
    ]
    for found, expected in zip(*both, strict=True):
        assert (found - expected).norm() <= tolerance * expected.norm()


@pytest.mark.parametrize(
    ("units", "lengths"), [(5, [6, 1, 4]), (16, [1]), (20, [*range(1, 19)]), (60, [2, 3])]
)
def test_a_bigru_has_the_states_and_gradients_of_masked_layers(units, lengths, tolerance):
    mask, layer = ops.array(mask_of(lengths)), BiGRU(units)
    vectors = ops.array(normal(*mask.shape, 8)).requires_grad_()
    state = ops.array(normal(len(lengths), 2 * units)).requires_grad_()
    layer.build(vectors.shape)
    randomise(layer, units**-0.5)
    own, firsts = [layer.forward_gru, layer.backward_gru], [[one] for one in state.chunk(2, 1)]
    weights, theirs = stock(keras.layers.GRU, own, vectors, mask, firsts)
    ours = layer(vectors, mask, state=state)
    agree(ours, layer.weights, theirs, weights, [vectors, state], mask, tolerance)
    with torch.no_grad():
        assert torch.allclose(layer(vectors, mask, state=state), ours, atol=tolerance)


def test_so_has_one_direction(tolerance):
    mask, layer = ops.array(mask_of([4, 2])), plain_gru(6, "forward")
    vectors = ops.array(normal(2, 4, 3)).requires_grad_()
    layer.build(vectors.shape)
    randomise(layer)
    weights, theirs = stock(keras.layers.GRU, [layer], vectors, mask, [None])
    agree(read_forward(layer, vectors), layer.weights, theirs, weights, [vectors], mask, tolerance)


def test_so_has_a_bilstm():
    mask, layer = ops.array(mask_of([6, 1, 4])), BiLSTM(5)
    vectors = ops.array(normal(3, 6, 3)).requires_grad_()
    layer.build(vectors.shape)
    randomise(layer)
    own = [layer.ahead.lstm, layer.back.lstm]
    weights, theirs = stock(keras.layers.LSTM, own, vectors, mask, [None, None])
    agree(layer(vectors, mask), layer.weights, theirs, weights, [vectors], mask, 2e-5)


def test_a_larger_layer_keeps_cudnn(monkeypatch):
    monkeypatch.setattr(backend, "speedups", lambda: ["triton"])
    monkeypatch.setattr(torch, "gru", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        BiGRU(129)(normal(1, 2, 3), mask_of([2]))


COMPILING = """
import sys
import triton
from triton.backends.compiler import GPUTarget
from reproduce.models.pytorch import gru_kernels, persistent_gru

capability, shared_bytes = map(int, sys.argv[1:])
types = {"token_mask": "*u1", "weights": "*fp16", "batch": "i32", "steps": "i32"}
for kernel, more in ((gru_kernels.forward, {"KEEP": True}), (gru_kernels.backward, {})):
    constants = persistent_gru.sizes(128) | more
    types |= dict.fromkeys(constants, "constexpr")
    signature = {name: types.get(name, "*fp32") for name in kernel.arg_names}
    source = triton.compiler.ASTSource(kernel, signature, constants)
    built = triton.compile(source, GPUTarget("cuda", capability, 32), persistent_gru.LAUNCH)
    assert "mma" in built.asm["ptx"] and built.asm["cubin"]
    assert built.metadata.shared <= shared_bytes, built.metadata.shared
"""


@pytest.mark.parametrize(("capability", "shared_kilobytes"), [(80, 163), (90, 227)])
def test_the_kernels_compile_and_fit_an_a100_and_an_h100(capability, shared_kilobytes):
    need_package("triton")
    variables = environment(TRITON_INTERPRET="0", TRITON_CACHE_DIR=os.getcwd())
    command = [sys.executable, "-c", COMPILING, str(capability), str(1024 * shared_kilobytes)]
    done = subprocess.run(command, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
