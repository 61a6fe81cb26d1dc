"""One training step and one scoring step, on TensorFlow or PyTorch.

On TensorFlow each is traced once, with every length left open. On PyTorch each is run eagerly, or
replayed as a CUDA graph.
"""

import itertools
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol

import keras
import numpy as np
from keras import ops

from reproduce.common import backend
from reproduce.datasets import features
from reproduce.datasets.features import Array, Batch
from reproduce.datasets.features.padding import can_be_padded, in_few_shapes, in_fewest_shapes
from reproduce.models import paths, recurrent
from reproduce.models.bert import backbones_in
from reproduce.models.inputs import Tensor
from reproduce.models.losses import Loss, total

Spec = tuple[Sequence[int | None], str]  # a shape and a type
_LEAST_HALF = 24  # questions; a GRU step costs little less with fewer


class Optimises(Protocol):
    can_be_replayed: bool

    def apply(self, gradients: Sequence[Tensor], rate: Tensor) -> None: ...


def training_step(
    model: keras.Model,
    optimiser: Optimises,
    loss: Loss | None = None,
    precision: str | None = None,
    compiled: bool | None = None,
) -> Callable[[Sequence[Batch], float], Tensor]:
    """A function that updates the model and returns the loss. It takes a batch, in one part or
    several, and a learning rate. The parts' gradients add up to the whole batch's.

    The loss is a tensor, and reading it waits for the device.
    """
    weights = [weight.value for weight in model.trainable_weights]
    sums: list[keras.Variable] = []  # made when a batch first comes in parts
    of_outputs = loss or total()

    def cost(inputs: dict[str, Tensor], answer: Tensor) -> Tensor:
        outputs = model(inputs, training=True)
        return sum(model.losses, of_outputs(outputs, inputs | {"answer": answer}))

    def gradients_of(inputs: dict[str, Tensor], answer: Tensor) -> tuple[Tensor, list[Tensor]]:
        if paths.on_torch():
            import torch

            with torch.enable_grad():
                value = cost(inputs, answer)
            return value.detach(), torch.autograd.grad(value, weights, allow_unused=True)
        import tensorflow as tf

        from reproduce.models.fast_gru.bigru import computing

        operands = _operands(precision)
        with (
            tf.GradientTape() as tape,
            computing(operands, compiled),
            backbones_in(model, operands),
        ):
            value = cost(inputs, answer)
        return value, tape.gradient(value, weights)

    def whole(inputs: dict[str, Tensor], answer: Tensor, rate: Tensor) -> Tensor:
        value, gradients = gradients_of(inputs, answer)
        optimiser.apply(gradients, rate)
        return value

    def accumulate(inputs: dict[str, Tensor], answer: Tensor, share: Tensor) -> Tensor:
        value, gradients = gradients_of(inputs, answer)
        for summed, gradient in zip(sums, gradients, strict=True):
            if gradient is not None:
                summed.assign_add(ops.convert_to_tensor(gradient, sparse=False) * share)
        return value * share

    def finish(rate: Tensor) -> None:
        optimiser.apply([ops.convert_to_tensor(summed) for summed in sums], rate)
        for summed in sums:
            summed.assign(ops.zeros_like(summed))

    inputs, answer, number = _specs(model), ((None,), "int32"), ((), "float32")
    replay = _replays(model) and optimiser.can_be_replayed
    run_whole = _prepared(whole, inputs, answer, number, replay=replay)
    run_part = _prepared(accumulate, inputs, answer, number)
    run_finish = _prepared(finish, number)

    def step(parts: Sequence[Batch], rate: float) -> Tensor:
        if len(parts) == 1:
            return run_whole(_taken(model, parts[0], replay), parts[0]["answer"], _number(rate))
        if not sums:
            sums.extend(keras.Variable(ops.zeros(w.shape), trainable=False) for w in weights)
        size = sum(len(part["answer"]) for part in parts)
        value = sum(
            run_part(_taken(model, part), part["answer"], _number(len(part["answer"]) / size))
            for part in parts
        )
        run_finish(_number(rate))
        return value

    return step


def seed_step(seed: int, step: int) -> None:
    """On PyTorch, dropout draws from the library's own generator, which no checkpoint holds. With
    this, its draws depend on the seed and the step alone.
    """
    if paths.on_torch():
        import torch

        torch.manual_seed(int(np.random.SeedSequence([seed, step]).generate_state(1)[0]))


def scoring_step(
    model: keras.Model, outputs: Collection[str], precision: str | None = None
) -> Callable[[Batch], Batch]:
    """A function of a batch that returns those of the named outputs that the model has."""

    def forward(inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        with backbones_in(model, _operands(precision)):
            found = model(inputs, training=False)
        return {name: found[name] for name in outputs if name in found}

    if paths.on_tensorflow():
        from reproduce.models.fast_gru.bigru import computing

        forward = computing(_operands(precision), gradients=False)(forward)
    replay = _replays(model)
    traced = _prepared(forward, _specs(model), replay=replay)
    first_axes = {name: features.named(name).axes[0] for name in model.input}
    divisible = paths.tuned_path_applies() and {*first_axes.values()} <= {"questions", "words"}
    calls = itertools.count()

    def run(inputs: Batch, step: Callable[[Batch], Any] = traced) -> Batch:
        return {name: ops.convert_to_numpy(value) for name, value in step(inputs).items()}

    def score(batch: Batch) -> Batch:
        inputs, questions = _taken(model, batch, replay), len(batch["option_mask"])
        if next(calls) == 0 and questions == 1 and recurrent.has_compiled_loops(model):
            return run(inputs, forward)  # tracing pays only if more is asked
        half = -(-questions // 2)
        if half < _LEAST_HALF or not divisible:
            return run(inputs)
        # A reader's layers leave cores idle while they wait for each other. Two fill the gaps.
        halves = [
            {name: a if first_axes[name] == "words" else a[rows] for name, a in inputs.items()}
            for rows in (slice(half), slice(half, None))
        ]
        with ThreadPoolExecutor(2) as pool:
            first, second = pool.map(run, halves)
        return {name: np.concatenate([first[name], second[name]]) for name in first}

    return score


def _operands(precision: str | None) -> str:
    """The type of the products' operands. With TF32 it is float32, which the GPU rounds."""
    return "bfloat16" if precision == "bfloat16" else "float32"


def _replays(model: keras.Model) -> bool:
    return "graphs" in backend.speedups() and can_be_padded(model.input)


def _taken(model: keras.Model, batch: Batch, replay: bool = False) -> Batch:
    inputs = {name: batch[name] for name in model.input}
    if replay:
        return in_fewest_shapes(inputs)
    if backend.uses_onednn() and paths.tuned_path_applies():
        return in_few_shapes(inputs)
    return inputs


def _number(value: float) -> Array:
    return np.array(value, np.float32)


def _specs(model: keras.Model) -> dict[str, Spec]:
    return {name: (one.shape, one.dtype) for name, one in model.input.items()}


def _prepared(
    function: Callable[..., Any], *specs: Spec | dict[str, Spec], replay: bool = False
) -> Callable[..., Any]:
    """The function of tensors, as one of NumPy arrays."""
    if paths.on_torch():
        from reproduce.models.pytorch import calls

        return calls.replayed(function) if replay else calls.eager(function)
    import tensorflow as tf

    signature = [
        {name: tf.TensorSpec(*one) for name, one in spec.items()}
        if isinstance(spec, dict)
        else tf.TensorSpec(*spec)
        for spec in specs
    ]
    traced: Callable[..., Any] = tf.function(function, signature, autograph=False)
    return traced


def for_keras_fit(model: keras.Model, batch_at: Callable[[int], Batch], count: int) -> Any:
    """`count` batches an epoch as (inputs, targets). Keras would fix any length that its first two
    batches happen to share, so on TensorFlow they are a dataset whose lengths are left open.
    """
    drawn = itertools.count()

    def pair() -> tuple[Batch, Batch]:
        batch = batch_at(next(drawn))
        return _taken(model, batch), {"scores": batch["answer"]}

    if paths.on_torch():

        class Epoch(keras.utils.PyDataset):
            def __len__(self) -> int:
                return count

            def __getitem__(self, index: int) -> tuple[Batch, Batch]:
                return pair()

        return Epoch()
    import tensorflow as tf

    inputs = {name: tf.TensorSpec(*spec) for name, spec in _specs(model).items()}
    dataset = tf.data.Dataset.from_generator(
        lambda: (pair() for _ in range(count)),
        output_signature=(inputs, {"scores": tf.TensorSpec((None,), "int32")}),
    )
    return dataset.apply(tf.data.experimental.assert_cardinality(count))
