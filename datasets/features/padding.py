"""Padding a batch to few shapes, for a backend that builds a kernel or a graph for each."""

from collections.abc import Collection, Mapping

import numpy as np

from reproduce.datasets.features import Array, Batch, named
from reproduce.datasets.features.characters import LONGEST_WORD
from reproduce.datasets.features.core import CORE

_UNDERSTOOD = {*CORE, "in_query", "characters"}
Multiples = Mapping[str | int, int]  # by axis
_FOR_KERNELS: Multiples = {"document": 16, "query": 16}
_FOR_GRAPHS: Multiples = {"document": 32, "query": 32, "options": 10, "characters": LONGEST_WORD}
_LEAST_WORDS = 1024


def can_be_padded(features: Collection[str]) -> bool:
    """Any further feature may depend on the lengths in a way that its axes do not show."""
    return set(features) <= _UNDERSTOOD


def in_few_shapes(inputs: Batch) -> Batch:
    """A model's inputs, with documents and queries of round lengths where they can be padded."""
    return _rounded(inputs, _FOR_KERNELS) if can_be_padded(inputs) else inputs


def in_fewest_shapes(inputs: Batch) -> Batch:
    """With every axis rounded but the questions. No token points at a word that is added."""
    inputs = _rounded(inputs, _FOR_GRAPHS)
    if "word_rows" not in inputs:
        return inputs
    known, new = len(inputs["word_rows"]), len(inputs["new_vectors"])
    more_known, more_new = _room(known) - known, _room(new) - new
    padded = {
        "word_rows": _with_rows(inputs["word_rows"], more_known),
        "new_vectors": _with_rows(inputs["new_vectors"], more_new),
    }
    for name in inputs.keys() & {"document", "query"}:
        places = inputs[name]
        padded[name] = np.where(places < known, places, places + more_known)
    if "characters" in inputs:
        of_known, of_new = np.split(inputs["characters"], [known])
        parts = _with_rows(of_known, more_known), _with_rows(of_new, more_new)
        padded["characters"] = np.concatenate(parts)
    return inputs | padded


def _room(words: int) -> int:
    room = _LEAST_WORDS
    while room < words:
        room *= 4
    return room


def _with_rows(array: Array, more: int) -> Array:
    return _filled(array, [len(array) + more, *array.shape[1:]])


def _rounded(inputs: Batch, multiples: Multiples) -> Batch:
    padded = {}
    for name, array in inputs.items():
        sizes = zip(named(name).axes, array.shape, strict=True)
        padded[name] = _filled(
            array, [size + -size % multiples.get(axis, 1) for axis, size in sizes]
        )
    return padded


def _filled(array: Array, shape: list[int]) -> Array:
    """With zeros on the right. `np.pad` takes several times as long."""
    larger = np.zeros(shape, array.dtype)
    larger[tuple(map(slice, array.shape))] = array
    return larger
