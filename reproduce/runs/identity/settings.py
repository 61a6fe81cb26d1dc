"""A run's settings in one canonical form, so that two ways of writing them compare equal.

The form does not depend on today's defaults, but on implied.yaml, which only ever grows.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from reproduce.common.digests import hashed
from reproduce.common.json_files import Json
from reproduce.config.folders import read_yaml
from reproduce.config.parts import function_name
from reproduce.readers.info import Identity
from reproduce.readers.kinds import ALSO_NEURAL

_SECTIONS = ("dataset", "model", "embedding", "training")  # any other dict is a single value


def identity_hash(run: Identity) -> str:
    return hashed(run.method, run.code, hash_without_code(run))


def hash_without_code(run: Identity) -> str:
    config = canonical_config(run.config, run.data)
    if config.get("model", {}).get("kind") in ALSO_NEURAL:
        del config["model"]["kind"]
    return hashed(config, run.data, run.seed)


def checksum(name: str, run: Identity) -> str:
    """Of the identity as it is written, so that it can be checked without knowing any default."""
    return hashed(name, run.method, run.code, run.config, run.data, run.seed)


def canonical_config(config: Json, data: dict[str, str]) -> Json:
    """Without what goes without saying."""
    with_arguments = change_parts(config, _without_implied_arguments)
    canonical = _without_implied_settings(with_arguments, _implied()["settings"])
    if "preset" in data:  # a folder, which its digest stands for
        canonical["model"]["encoder"].pop("preset", None)
    return canonical


def change_parts(tree: Any, change: Callable[[Json], Json]) -> Any:
    """A copy of the tree, in which `change` is applied to each dict that has a `_target_`."""
    if isinstance(tree, list):
        return [change_parts(item, change) for item in tree]
    if not isinstance(tree, dict):
        return tree
    copy = {key: change_parts(value, change) for key, value in tree.items()}
    return change(copy) if "_target_" in copy else copy


def _without_implied_settings(config: Json, implied: Json) -> Json:
    """A switch that is off is the same as one that is unset."""
    kept = {}
    for key, value in config.items():
        if key in _SECTIONS:
            value = _without_implied_settings(value, implied.get(key, {}))
            is_implied = not value
        elif key in implied:
            is_implied = value == implied[key]
        else:
            is_implied = not value
        if not is_implied:
            kept[key] = value
    return kept


def _without_implied_arguments(part: Json) -> Json:
    if not part["_target_"].startswith("reproduce."):
        return part
    implied = _implied()["arguments"].get(function_name(part["_target_"]), {})
    return {
        name: value for name, value in part.items() if name not in implied or value != implied[name]
    }


@cache
def _implied() -> Json:
    return dict(read_yaml(Path(__file__).with_name("implied.yaml")))
