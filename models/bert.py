"""A pretrained text encoder of keras-hub's, such as BERT (McR² section 6.8) or RoBERTa."""

import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

import keras
from keras import activations, ops

from reproduce.common.errors import InputError
from reproduce.common.value_types import Share
from reproduce.datasets.features.word_pieces import ENCODER_INPUTS
from reproduce.models import paths
from reproduce.models.inputs import Inputs, Tensor
from reproduce.models.tools import register

_KINDS = (
    "It must be a text encoder with a mask token: from Hugging Face, one of the kind BERT, "
    "DistilBERT, RoBERTa, XLM-RoBERTa or ALBERT, or else such a preset of keras-hub's."
)


@contextmanager
def _loading(preset: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub's, the network's and keras-hub's own
        cause = " ".join(str(error).split())[:300].rstrip(".")
        raise InputError(f"{preset} cannot be loaded as an encoder ({cause}). {_KINDS}") from error


@cache
def tokenizer(preset: str) -> Any:
    import keras_hub

    with _loading(preset):
        found = keras_hub.tokenizers.Tokenizer.from_preset(preset)
        if not all(hasattr(found, f"{role}_token_id") for role in ("mask", "start", "end")):
            raise ValueError(f"{type(found).__name__} is not an encoder's")
    return found


def new_backbone(preset: str, **options: Any) -> Any:
    import keras_hub

    tokenizer(preset)  # refuses most other models before their weights are fetched
    seeds = random.getstate()
    with _loading(preset):
        found = keras_hub.models.Backbone.from_preset(preset, **options)
        if not {"token_ids", "padding_mask"} <= found.input.keys() <= {*ENCODER_INPUTS}:
            raise ValueError(f"it takes {', '.join(found.input)}")
    random.setstate(seeds)  # Keras draws from it, and a head should start alike on any encoder
    return found


@cache
def shared_backbone(preset: str) -> Any:
    """One that no reader trains."""
    return new_backbone(preset)


def piece_states(outputs: Tensor | Mapping[str, Tensor]) -> Tensor:
    """Some backbones also give a pooled state."""
    return outputs["sequence_output"] if isinstance(outputs, Mapping) else outputs


def backbones_of(model: keras.Model) -> list[Any]:
    return [layer for layer in model.layers if type(layer).__module__.startswith("keras_hub.")]


@contextmanager
def backbones_in(model: keras.Model, precision: str) -> Iterator[None]:
    """While the model is called or traced, its pretrained encoder computes in that precision.

    Its weights, and so its saved file, stay in float32.
    """
    layers = [layer for one in backbones_of(model) for layer in one._flatten_layers()]
    with_gelu = [one for one in layers if getattr(one, "activation", None) is activations.gelu]
    if not paths.tuned_path_applies():
        with_gelu = []
    rounded = layers if precision == "bfloat16" else []
    policies = [layer.dtype_policy for layer in rounded]
    for layer in rounded:
        layer.dtype_policy = "mixed_bfloat16"
    for layer in with_gelu:
        layer.activation = _gelu
    try:
        yield
    finally:
        for layer, policy in zip(rounded, policies, strict=True):
            layer.dtype_policy = policy
        for layer in with_gelu:
            layer.activation = activations.gelu


def _gelu(x: Tensor) -> Tensor:
    """The same function. TensorFlow's own takes erfc, which is several times slower on a CPU."""
    exact = ops.cast(x, "float32")
    return x * ops.cast(0.5 + 0.5 * ops.erf(exact * 0.5**0.5), x.dtype)


@register
class WordStates(keras.layers.Layer):
    """Each word's first piece: states [segments, pieces, width] and places [batch, words] among
    all the segments' pieces give [batch, words, width].
    """

    def compute_output_spec(self, states: Tensor, places: Tensor) -> Tensor:
        return keras.KerasTensor((*places.shape, states.shape[-1]))

    def call(self, states: Tensor, places: Tensor) -> Tensor:
        return ops.take(ops.reshape(states, (-1, states.shape[-1])), places, axis=0)


def bert_encoder(
    inputs: Inputs,
    embed: Callable[[], Any],
    preset: str,
    fine_tune: bool = False,
    together: bool = False,
    scaled: bool = False,
    frozen_pieces: bool = False,
    dropout: Share | None = None,
) -> tuple[Tensor, Tensor]:
    """Document and query are read apart, or `together`.

    `scaled` divides the states by the fourth root of their width, and so their dot products by its
    root. `frozen_pieces` keeps the table of word pieces as it is. `dropout` replaces the preset's.
    """
    parts = ("document", "query")
    if not fine_tune and not together:  # it runs outside the model, so that its states are cached
        width = shared_backbone(preset).hidden_dim
        document, query = (inputs.of_width(f"{part}_states", width) for part in parts)
    else:
        backbone = new_backbone(preset, **({} if dropout is None else {"dropout": dropout}))
        backbone.trainable = fine_tune
        backbone.token_embedding.trainable = fine_tune and not frozen_pieces
        document, query = (
            _read_together(inputs, backbone) if together else _read_apart(inputs, backbone)
        )
    if not scaled:
        return document, query
    scaling = keras.layers.Rescaling(document.shape[-1] ** -0.25, name="scaling")
    return scaling(document), scaling(query)


def _read_apart(inputs: Inputs, backbone: Any) -> list[Tensor]:
    return [
        WordStates(name=f"{part}_words")(_read(inputs, backbone, part), inputs[f"{part}_places"])
        for part in ("document", "query")
    ]


def _read_together(inputs: Inputs, backbone: Any) -> list[Tensor]:
    states = _read(inputs, backbone, "joint")
    return [
        WordStates(name=f"{part}_words")(states, inputs[f"joint_{part}_places"])
        for part in ("document", "query")
    ]


def _read(inputs: Inputs, backbone: Any, part: str) -> Tensor:
    return piece_states(backbone({name: inputs[f"{part}_{name}"] for name in backbone.input}))
